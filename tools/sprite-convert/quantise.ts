import { type Color, TRANSPARENT, toRgb8 } from '../../src/drivers/colenda/color.js';
import { type Image, OPAQUE_FROM } from './image.js';

/** The colours one level away from 510. Any other is further from a pixel that rounds to it. */
const BESIDE_TRANSPARENT: readonly Color[] = [511, 509, 502, 446];

const level = (value: number): number => Math.round((value * 7) / 255);

/** The GPU colour nearest to 8-bit channels. It is never 510, which would be a hole. */
export function nearestColor(red: number, green: number, blue: number): Color {
  const color = level(red) | (level(green) << 3) | (level(blue) << 6);
  if (color !== TRANSPARENT) return color;
  const distance = (other: Color): number => {
    const [r, g, b] = toRgb8(other);
    return (r - red) ** 2 + (g - green) ** 2 + (b - blue) ** 2;
  };
  return BESIDE_TRANSPARENT.reduce((best, other) => (distance(other) < distance(best) ? other : best));
}

export function quantise({ data }: Image): Uint16Array {
  const pixels = new Uint16Array(data.length / 4);
  for (let index = 0, at = 0; index < pixels.length; index++, at += 4) {
    pixels[index] =
      data[at + 3] < OPAQUE_FROM ? TRANSPARENT : nearestColor(data[at], data[at + 1], data[at + 2]);
  }
  return pixels;
}

/** Floyd and Steinberg's shares of a pixel's error, as [right, down, share]. */
const DIFFUSION = [
  [1, 0, 7 / 16],
  [-1, 1, 3 / 16],
  [0, 1, 5 / 16],
  [1, 1, 1 / 16],
] as const;

/** Quantises so that areas keep their mean colour. Transparent pixels pass no error on. */
export function dither({ width, height, data }: Image): Uint16Array {
  const pixels = new Uint16Array(width * height).fill(TRANSPARENT);
  const wanted = Float32Array.from(data);
  for (let index = 0; index < pixels.length; index++) {
    if (data[index * 4 + 3] < OPAQUE_FROM) continue;
    const channels = [0, 1, 2].map((channel) => Math.max(0, Math.min(255, wanted[index * 4 + channel])));
    pixels[index] = nearestColor(channels[0], channels[1], channels[2]);
    const shown = toRgb8(pixels[index]);
    for (const [right, down, share] of DIFFUSION) {
      const x = (index % width) + right;
      const at = (index + down * width + right) * 4;
      if (x < 0 || x >= width || at >= wanted.length) continue;
      for (let channel = 0; channel < 3; channel++)
        wanted[at + channel] += (channels[channel] - shown[channel]) * share;
    }
  }
  return pixels;
}
