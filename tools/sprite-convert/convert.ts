import { parse } from 'node:path';
import { COLUMNS, ROWS, SPRITE_SIZE } from '../../src/drivers/colenda/geometry.js';
import { ColendaError, messageOf } from '../../src/drivers/errors.js';
import type { Art } from '../../src/engine/art.js';
import { type Bitmap, centre, crop } from './bitmap.js';
import { quantise } from './quantise.js';

export interface ConvertOptions {
  /** 20 x 20 frames (the default), 80 x 60 blocks, or pixel for pixel at the file's own size. */
  readonly as?: 'sprite' | 'background' | 'picture';
}

export interface Conversion {
  readonly art: Art;
  /** Every file that was read. */
  readonly files: readonly string[];
}

export async function convertFile(path: string, options: ConvertOptions = {}): Promise<Conversion> {
  try {
    const { default: sharp } = await import('sharp');
    const { data, info } = await sharp(path).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    const frames = shape({ width: info.width, height: info.height, data }, options);
    const { width, height } = frames[0];
    return { art: { name: parse(path).name, width, height, frames: frames.map(quantise) }, files: [path] };
  } catch (error) {
    throw new ColendaError(`${path}: ${messageOf(error)}`);
  }
}

function shape(bitmap: Bitmap, { as = 'sprite' }: ConvertOptions): Bitmap[] {
  if (as === 'picture') return [bitmap];
  const { width, height } = bitmap;
  const cell =
    as === 'sprite' ? { width: SPRITE_SIZE, height: SPRITE_SIZE } : { width: COLUMNS, height: ROWS };
  if (width <= cell.width && height <= cell.height) return [centre(bitmap, cell)];
  const count = (width * height) / (cell.width * cell.height);
  if (!Number.isInteger(count) || (width !== cell.width && height !== cell.height)) {
    throw new ColendaError(`is ${width} x ${height}; draw it at ${cell.width} x ${cell.height}`);
  }
  return Array.from({ length: count }, (_, index) => {
    const across = height === cell.height;
    return crop(bitmap, { ...cell, x: across ? index * cell.width : 0, y: across ? 0 : index * cell.height });
  });
}
