import { GifWriter } from 'omggif';
import { type Color, MAX_COLOR, toRgb8 } from '../drivers/colenda/color.js';
import { FRAME_MS, SCREEN_HEIGHT, SCREEN_WIDTH } from '../drivers/colenda/geometry.js';
import type { Box } from './gpu/shapes.js';

const PIXELS = SCREEN_WIDTH * SCREEN_HEIGHT;
/** Delays are in hundredths of a second. Browsers stretch any shorter than this to a tenth. */
const MIN_DELAY = 2;
const MAX_DELAY = 65_535;
/** That rules out 60 pictures a second. Every second frame keeps movement even. */
const FRAMES_A_PICTURE = 2;
/** Index 0 is transparent, for pixels that stay as they were. */
const MAX_PALETTE_COLORS = 255;
const KEEP_PREVIOUS_IMAGE = 1;
const NOTHING_YET = 0xffff;
const ONE_PIXEL: Box = { left: 0, top: 0, right: 1, bottom: 1 };

const timeOf = (frame: number): number => Math.round((frame * FRAME_MS) / 10);

/** Turns video frames into a looping GIF with exact colours, in constant memory. It also runs in the browser. */
export class GifEncoder {
  /** A code takes at most 12 bits a pixel. */
  private readonly bytes = new Uint8Array(2 * PIXELS);
  private readonly writer = new GifWriter(this.bytes, SCREEN_WIDTH, SCREEN_HEIGHT, { loop: 0 });
  private readonly indices = new Uint8Array(PIXELS);
  /** What a decoder shows after the bytes written so far, and the time at which those end. */
  private readonly written = new Uint16Array(PIXELS).fill(NOTHING_YET);
  private time = 0;
  /** The next picture to write. It waits until its duration is known. */
  private readonly waiting = new Uint16Array(PIXELS);
  /** The GIF ends on the very last frame, even one that falls between two pictures. */
  private readonly latest = new Uint16Array(PIXELS);
  private frames = 0;

  /** `write` must use or copy the bytes before it returns. */
  constructor(private readonly write: (bytes: Uint8Array) => void) {}

  /** Adds a picture that is shown for `count` video frames. */
  addFrame(picture: Uint16Array, count = 1): void {
    const sampled = Math.ceil(this.frames / FRAMES_A_PICTURE) * FRAMES_A_PICTURE;
    this.latest.set(picture);
    if (this.frames === 0) this.waiting.set(picture);
    else if (sampled < this.frames + count) this.takeLatest(timeOf(sampled));
    this.frames += count;
  }

  finish(): void {
    const end = timeOf(this.frames);
    this.takeLatest(end - MIN_DELAY);
    this.writeWaiting(end);
    this.flush(this.writer.end());
  }

  private takeLatest(time: number): void {
    if (!differences(this.waiting, this.latest)) return;
    if (time - this.time >= MIN_DELAY) this.writeWaiting(time);
    this.waiting.set(this.latest);
  }

  /** Changes in more colours than a palette holds go in as two or three short images, the commonest first. */
  private writeWaiting(until: number): void {
    const box = differences(this.written, this.waiting) ?? ONE_PIXEL;
    const colors = this.changedColors(box);
    const delay = (): number => Math.min(Math.max(until - this.time, MIN_DELAY), MAX_DELAY);
    do {
      const palette = colors.splice(0, MAX_PALETTE_COLORS);
      this.writeImage(box, palette, colors.length > 0 ? MIN_DELAY : delay());
    } while (colors.length > 0);
    while (this.time < until) this.writeImage(ONE_PIXEL, [], delay());
  }

  private changedColors({ left, top, right, bottom }: Box): Color[] {
    const { waiting, written } = this;
    const counts = new Uint32Array(MAX_COLOR + 1);
    for (let row = top * SCREEN_WIDTH; row < bottom * SCREEN_WIDTH; row += SCREEN_WIDTH) {
      for (let pixel = row + left; pixel < row + right; pixel++) {
        if (waiting[pixel] !== written[pixel]) counts[waiting[pixel]]++;
      }
    }
    return [...counts.keys()].filter((color) => counts[color] > 0).sort((a, b) => counts[b] - counts[a]);
  }

  /** Draws the pixels of `box` that change to one of `colors`. */
  private writeImage({ left, top, right, bottom }: Box, colors: readonly Color[], delay: number): void {
    const { waiting, written, indices } = this;
    const indexOf = new Uint8Array(MAX_COLOR + 1);
    const palette = new Array<number>(Math.max(2, 2 ** Math.ceil(Math.log2(colors.length + 1)))).fill(0);
    for (const [position, color] of colors.entries()) {
      const [red, green, blue] = toRgb8(color);
      indexOf[color] = position + 1;
      palette[position + 1] = (red << 16) | (green << 8) | blue;
    }
    let length = 0;
    for (let row = top * SCREEN_WIDTH; row < bottom * SCREEN_WIDTH; row += SCREEN_WIDTH) {
      for (let pixel = row + left; pixel < row + right; pixel++) {
        const index = waiting[pixel] === written[pixel] ? 0 : indexOf[waiting[pixel]];
        if (index !== 0) written[pixel] = waiting[pixel];
        indices[length++] = index;
      }
    }
    // omggif takes any list of numbers, though its types ask for an array.
    const image = indices.subarray(0, length) as unknown as number[];
    const options = { palette, delay, transparent: 0, disposal: KEEP_PREVIOUS_IMAGE };
    this.flush(this.writer.addFrame(left, top, right - left, bottom - top, image, options));
    this.time += delay;
  }

  private flush(length: number): void {
    this.write(this.bytes.subarray(0, length));
    this.writer.setOutputBufferPosition(0);
  }
}

/** A box around all that differs between two pictures, found two pixels at a time. */
function differences(before: Uint16Array, after: Uint16Array): Box | undefined {
  const [a, b] = [new Int32Array(before.buffer), new Int32Array(after.buffer)];
  const width = SCREEN_WIDTH / 2;
  let [left, top, right, bottom] = [width, -1, 0, 0];
  for (let y = 0, row = 0; y < SCREEN_HEIGHT; y++, row += width) {
    let first = 0;
    while (first < width && a[row + first] === b[row + first]) first++;
    if (first === width) continue;
    let end = width;
    while (end > right && a[row + end - 1] === b[row + end - 1]) end--;
    if (top < 0) top = y;
    left = Math.min(left, first);
    right = end;
    bottom = y + 1;
  }
  return top < 0 ? undefined : { left: 2 * left, top, right: 2 * right, bottom };
}
