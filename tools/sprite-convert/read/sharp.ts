import { createRequire } from 'node:module';
import type sharp from 'sharp';

/** Loaded on first use, and as CommonJS, which starts sooner. */
export function loadSharp(): typeof sharp {
  return createRequire(import.meta.url)('sharp');
}
