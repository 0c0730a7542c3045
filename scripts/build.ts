import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildViewer } from './build-viewer.js';

rmSync('dist', { recursive: true, force: true });

await build({
  entryPoints: {
    engine: 'src/engine/index.ts',
    drivers: 'src/drivers/index.ts',
    sprite: 'tools/sprite-convert/index.ts',
  },
  outdir: 'dist',
  bundle: true,
  // Shared chunks give every entry point the same classes, and keep each command out of the others' start-up.
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
});

await buildViewer('dist/viewer');
