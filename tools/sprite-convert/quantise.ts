import { type Color, TRANSPARENT, toRgb8 } from '../../src/drivers/colenda/color.js';
import { type Bitmap, OPAQUE_FROM } from './bitmap.js';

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

export function quantise({ data }: Bitmap): Uint16Array {
  const pixels = new Uint16Array(data.length / 4);
  for (let index = 0, at = 0; index < pixels.length; index++, at += 4) {
    pixels[index] =
      data[at + 3] < OPAQUE_FROM ? TRANSPARENT : nearestColor(data[at], data[at + 1], data[at + 2]);
  }
  return pixels;
}
