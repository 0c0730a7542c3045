import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import { artPlugin } from '../tools/sprite-convert/plugins.js';
import { buildViewer } from './build-viewer.js';

const games = (existsSync('src/games') ? readdirSync('src/games') : [])
  .map((name) => [`games/${name}`, `src/games/${name}/game.ts`])
  .filter(([, entry]) => existsSync(entry));

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/games', { recursive: true });

const forNode: BuildOptions = {
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
};

await build({
  ...forNode,
  entryPoints: {
    engine: 'src/engine/index.ts',
    drivers: 'src/board/index.ts',
    fakes: 'test/fakes/index.ts',
    sprite: 'tools/sprite-convert/index.ts',
    'colenda-run': 'src/cli/main.ts',
    ...Object.fromEntries(games),
  },
  // Shared chunks give every entry point the same classes, and keep each command out of the others' start-up.
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  plugins: [artPlugin()],
});

// One file, because converting a sprite takes less time than loading a dozen chunks.
await build({ ...forNode, entryPoints: { 'colenda-sprite': 'tools/sprite-convert/cli.ts' } });

await buildViewer('dist/viewer');

for (const name of readdirSync('src/games')) {
  const maps = `src/games/${name}/maps`;
  if (existsSync(maps)) cpSync(maps, `dist/maps/${name}`, { recursive: true });
}
