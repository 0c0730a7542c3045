import { blankImage, type Image, type Size, wordsOf } from '../image.js';

/** The largest size with the proportions of `size` that fits in `box`. */
export function sizeToFit(size: Size, box: Size): Size {
  const scale = Math.min(box.width / size.width, box.height / size.height);
  const side = (length: number): number => Math.max(1, Math.round(length * scale));
  return { width: side(size.width), height: side(size.height) };
}

/**
 * Shrinks an image: each new pixel is the mean of the area it covers. Colours count by their alpha, so those of
 * transparent pixels cannot darken an edge, and unlike a sharpening filter a mean puts no halo beside one.
 */
export function reduce(source: Image, size: Size): Image {
  const words = wordsOf(source);
  const target = blankImage(size);
  const [stepX, stepY] = [source.width / size.width, source.height / size.height];
  const sums = new Float64Array(4);
  for (let y = 0; y < size.height; y++) {
    const [top, bottom] = [y * stepY, Math.min(source.height, (y + 1) * stepY)];
    for (let x = 0; x < size.width; x++) {
      const [left, right] = [x * stepX, Math.min(source.width, (x + 1) * stepX)];
      sums.fill(0);
      for (let row = Math.floor(top); row < bottom; row++) {
        const weight = Math.min(row + 1, bottom) - Math.max(row, top);
        addSpan(sums, words, row * source.width, left, right, weight);
      }
      if (sums[3] === 0) continue;
      const at = (y * size.width + x) * 4;
      for (let channel = 0; channel < 3; channel++)
        target.data[at + channel] = Math.round(sums[channel] / sums[3]);
      target.data[at + 3] = Math.round(sums[3] / (stepX * stepY));
    }
  }
  return target;
}

/** Adds the part of a row from `left` to `right`, which are fractional and at least one pixel apart. */
function addSpan(
  sums: Float64Array,
  words: Int32Array,
  row: number,
  left: number,
  right: number,
  weight: number,
): void {
  const [first, end] = [Math.ceil(left), Math.floor(right)];
  if (first > left) addPixel(sums, words[row + first - 1], weight * (first - left));
  if (right > end) addPixel(sums, words[row + end], weight * (right - end));
  // Opaque pixels are summed two channels to a word, which holds 128 of them.
  for (let start = first; start < end; start += 128) {
    const stop = row + Math.min(end, start + 128);
    let redBlue = 0;
    let greenAlpha = 0;
    for (let at = row + start; at < stop; at++) {
      const word = words[at];
      if (word >> 24 === -1) {
        redBlue = (redBlue + (word & 0xff00ff)) | 0;
        greenAlpha = (greenAlpha + ((word >> 8) & 0xff00ff)) | 0;
      } else if (word >> 24 !== 0) addPixel(sums, word, weight);
    }
    sums[0] += (redBlue & 0xffff) * 255 * weight;
    sums[1] += (greenAlpha & 0xffff) * 255 * weight;
    sums[2] += (redBlue >> 16) * 255 * weight;
    sums[3] += (greenAlpha >> 16) * weight;
  }
}

function addPixel(sums: Float64Array, word: number, weight: number): void {
  const alpha = (word >>> 24) * weight;
  sums[0] += (word & 0xff) * alpha;
  sums[1] += ((word >> 8) & 0xff) * alpha;
  sums[2] += ((word >> 16) & 0xff) * alpha;
  sums[3] += alpha;
}
