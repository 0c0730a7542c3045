import { cpSync, existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildCommands, FOR_NODE, GAMES } from './build-commands.js';
import { buildPlayer } from './build-player.js';
import { buildViewer } from './build-viewer.js';

rmSync('dist', { recursive: true, force: true });

await Promise.all([
  // Shared chunks give the exports the same classes.
  build({
    ...FOR_NODE,
    outdir: 'dist',
    format: 'esm',
    entryPoints: {
      engine: 'src/engine/index.ts',
      drivers: 'src/board/index.ts',
      'portable-drivers': 'src/board/portable-index.ts',
      emulator: 'src/board/emulator-index.ts',
      fakes: 'test/fakes/index.ts',
      sprite: 'tools/sprite-convert/index.ts',
    },
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  }),
  buildCommands('dist'),
  buildViewer('dist/viewer'),
  buildPlayer('dist/player'),
]);

for (const name of GAMES) {
  const maps = `src/games/${name}/maps`;
  if (existsSync(maps)) cpSync(maps, `dist/maps/${name}`, { recursive: true });
}
