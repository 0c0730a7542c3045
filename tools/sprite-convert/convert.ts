import { parse } from 'node:path';
import { checkRange } from '../../src/common/errors.js';
import { COLUMNS, ROWS, SPRITE_SIZE } from '../../src/drivers/colenda/geometry.js';
import type { Art } from '../../src/engine/art.js';
import { type Orientation, orient, quarterTurns } from '../../src/engine/pixels.js';
import type { Animation, Rgb8, Size } from './image.js';
import { dither, quantise } from './quantise.js';
import { readAnimation } from './read/animation.js';
import { naming } from './read/file.js';
import { fitFrames } from './shape/fit.js';
import { cutSheet, type Sheet } from './shape/sheet.js';
import { timingOf } from './timing.js';

export interface ConvertOptions extends Orientation {
  /** 20 x 20 frames (the default), 80 x 60 blocks, or pixel for pixel at the file's own size. */
  readonly as?: 'sprite' | 'background' | 'picture';
  /** Cuts the image into cells, and skips the empty ones. */
  readonly sheet?: Sheet;
  /** Takes the image as one picture, whatever its size. */
  readonly fit?: boolean;
  /** A colour that becomes transparent, as the file stores it. */
  readonly key?: Rgb8;
  readonly dither?: boolean;
  /** Called with each file's path before it is read, so that a watcher has the paths even after a failure. */
  readonly onFile?: (path: string) => void;
}

/** Converts an image, a sprite sheet with JSON data, or a Pixilart or Piskel project. A failure names the file. */
export async function convertFile(path: string, options: ConvertOptions = {}): Promise<Art> {
  checkOptions(options);
  return naming(path, async () =>
    toArt(parse(path).name, await readAnimation(path, options.onFile ?? (() => {}), options.key), options),
  );
}

function checkOptions({ sheet, key, rotate = 0 }: ConvertOptions): void {
  quarterTurns(rotate);
  for (const channel of key ?? []) checkRange('key', channel, 0, 255);
  if (!sheet) return;
  for (const side of ['width', 'height'] as const) checkRange(`sheet.${side}`, sheet[side], 1, 2 ** 26);
  for (const gap of ['margin', 'spacing'] as const) checkRange(`sheet.${gap}`, sheet[gap] ?? 0, 0, 2 ** 26);
}

function toArt(name: string, animation: Animation, options: ConvertOptions): Art {
  const { as = 'sprite', sheet } = options;
  const cells = sheet ? cutSheet(animation.frames, sheet) : animation.frames;
  const fitting = options.fit ? 'fill' : sheet || as === 'background' ? 'single' : 'guess';
  const images = as === 'picture' ? cells : fitFrames(cells, boxOf(options), fitting);
  const pixels = images.map(options.dither ? dither : quantise);
  const { width, height } = images[0];
  const timing = sheet ? {} : timingOf(animation, images.length);
  return orientArt({ name, width, height, frames: pixels, ...timing }, options);
}

/** The size to fit the frames to, before they are rotated. */
function boxOf({ as, rotate = 0 }: ConvertOptions): Size {
  if (as !== 'background') return { width: SPRITE_SIZE, height: SPRITE_SIZE };
  return quarterTurns(rotate) % 2 ? { width: ROWS, height: COLUMNS } : { width: COLUMNS, height: ROWS };
}

/** Flips every frame, and then rotates it. */
function orientArt(art: Art, orientation: Orientation): Art {
  const turned = art.frames.map((pixels) =>
    orient({ width: art.width, height: art.height, pixels }, orientation),
  );
  return {
    ...art,
    width: turned[0].width,
    height: turned[0].height,
    frames: turned.map(({ pixels }) => pixels),
  };
}
