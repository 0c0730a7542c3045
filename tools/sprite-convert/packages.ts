import { createRequire } from 'node:module';
import type * as commander from 'commander';
import type sharp from 'sharp';

// Packages are loaded on first use, and as CommonJS: importing them takes twice as long, and far longer than
// converting a sprite.
const load = createRequire(import.meta.url);

export const loadCommander = (): typeof commander => load('commander');
export const loadSharp = (): typeof sharp => load('sharp');
