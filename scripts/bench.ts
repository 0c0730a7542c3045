import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { artPlugin } from '../tools/sprite-convert/plugins.js';

const outdir = '.cache/bench';
rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: ['bench/main.ts'],
  outdir,
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
  plugins: [artPlugin()],
});
await import(pathToFileURL(resolve(outdir, 'main.js')).href);
