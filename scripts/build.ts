import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { IMPORT_META_IN_COMMONJS } from '../src/cli/bundle/link.js';
import { artPlugin } from '../tools/sprite-convert/plugins.js';
import { buildViewer } from './build-viewer.js';

const games = readdirSync('src/games').filter((name) => existsSync(`src/games/${name}/game.ts`));

const forNode: BuildOptions = {
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });

await Promise.all([
  // Shared chunks give the four exports the same classes.
  build({
    ...forNode,
    entryPoints: {
      engine: 'src/engine/index.ts',
      drivers: 'src/board/index.ts',
      fakes: 'test/fakes/index.ts',
      sprite: 'tools/sprite-convert/index.ts',
    },
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  }),
  // Each game and command is one file, because loading dozens takes longer than a short job does.
  build({
    ...forNode,
    entryPoints: {
      'colenda-sprite': 'tools/sprite-convert/cli.ts',
      ...Object.fromEntries(games.map((name) => [`games/${name}`, `src/games/${name}/game.ts`])),
    },
    plugins: [artPlugin()],
  }),
  // In CommonJS a package is loaded only by the command that needs it. As imports, all would be hoisted.
  build({
    ...forNode,
    entryPoints: { 'colenda-run': 'src/cli/main.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: IMPORT_META_IN_COMMONJS,
  }),
  buildViewer('dist/viewer'),
]);

for (const name of games) {
  const maps = `src/games/${name}/maps`;
  if (existsSync(maps)) cpSync(maps, `dist/maps/${name}`, { recursive: true });
}
