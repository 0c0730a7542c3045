import { extname } from 'node:path';
import type { Animation } from '../image.js';
import { LIMITS } from '../limits.js';
import { decodeFrames } from './decode.js';
import { readBytes } from './file.js';

/** Reads any supported file. Projects go by their extension, and images by their content. */
export async function readAnimation(path: string, onFile: (path: string) => void): Promise<Animation> {
  onFile(path);
  switch (extname(path).toLowerCase()) {
    case '.json':
      return (await import('./aseprite.js')).readAseprite(path, onFile);
    case '.pixil':
      return (await import('./pixilart.js')).readPixilart(path);
    case '.piskel':
      return (await import('./piskel.js')).readPiskel(path);
    default:
      return decodeFrames(readBytes(path, LIMITS.imageBytes));
  }
}
