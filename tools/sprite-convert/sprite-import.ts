import { parse } from 'node:path';
import { ColendaError } from '../../src/common/errors.js';
import { SCREEN_HEIGHT, SCREEN_WIDTH, SPRITE_SIZE } from '../../src/drivers/colenda/geometry.js';
import type { Art } from '../../src/engine/art.js';
import { centre, fitsIn, gather, type Image, type Size, sizeText } from './image.js';
import { checkPixelCount } from './limits.js';
import { quantise } from './quantise.js';
import { readAnimation } from './read/animation.js';
import { naming } from './read/file.js';
import { fitFrames } from './shape/fit.js';
import { sizeToFit } from './shape/reduce.js';
import { cutStrip } from './shape/sheet.js';
import { timingOf } from './timing.js';

/** What a build wants to know about an import. */
export interface ImportListener {
  /** Called with each file's path before it is read. */
  onFile(path: string): void;
  /** Called when the import works, but may not give what its author expects. */
  onWarning(message: string): void;
}

const ONE_SPRITE: Size = { width: SPRITE_SIZE, height: SPRITE_SIZE };

/** Reads what follows `?size=`: `40` or `60x20`. */
export function parseSize(text: string): Size {
  const [width, height = width] = /^\d+(x\d+)?$/i.test(text) ? text.split(/x/i).map(Number) : [0];
  if (width >= 1 && width <= SCREEN_WIDTH && height >= 1 && height <= SCREEN_HEIGHT) return { width, height };
  throw new ColendaError(
    `?size=${text} is not a size from 1 to ${SCREEN_WIDTH}x${SCREEN_HEIGHT}: write it like ?size=40 or ?size=60x20.`,
  );
}

/** Art with frames of `size`. Without a size they are 20 x 20, and the listener is warned if that shrinks them. */
export function importSprite(path: string, size: Size | undefined, listener: ImportListener): Promise<Art> {
  return naming(path, async () => {
    const animation = await readAnimation(path, listener.onFile);
    const source = animation.frames;
    const images = size ? resized(source, size) : fitFrames(source, ONE_SPRITE, 'guess');
    if (!size && !fitsIn(source[0], ONE_SPRITE) && !isStrip(source, ONE_SPRITE)) {
      listener.onWarning(
        `${parse(path).base} was shrunk from ${sizeText(source[0])} to frames of 20 x 20: end the import in ?picture to keep its size, or choose one as in ?size=40.`,
      );
    }
    const art = { name: parse(path).name, ...(size ?? ONE_SPRITE), frames: images.map(quantise) };
    return { ...art, ...timingOf(animation, images.length) };
  });
}

/** Whether the file is one row or column of frames that have this size. */
function isStrip(frames: readonly Image[], frame: Size): boolean {
  const [across, down] = [frames[0].width / frame.width, frames[0].height / frame.height];
  return frames.length === 1 && Math.min(across, down) === 1 && Number.isInteger(across * down);
}

function resized(frames: readonly Image[], box: Size): Image[] {
  if (isStrip(frames, box)) return cutStrip(frames[0], box);
  checkPixelCount(box, frames.length);
  return fitsIn(frames[0], box)
    ? frames.map((frame) => enlarged(frame, box))
    : fitFrames(frames, box, 'fill');
}

/** Repeats pixels, so that pixel art stays sharp. */
function enlarged(image: Image, box: Size): Image {
  const size = sizeToFit(image, box);
  const nearest = (at: number, side: keyof Size): number =>
    Math.floor(((at + 0.5) * image[side]) / size[side]);
  return centre(
    gather(image, size, (x, y) => nearest(y, 'height') * image.width + nearest(x, 'width')),
    box,
  );
}
