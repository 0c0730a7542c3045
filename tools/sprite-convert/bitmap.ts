/** Red, green, blue and straight (not premultiplied) alpha, a byte each, row by row. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rectangle extends Size {
  readonly x: number;
  readonly y: number;
}

/** Alpha below this is transparent. */
export const OPAQUE_FROM = 128;

export function blankBitmap({ width, height }: Size): Bitmap {
  return { width, height, data: new Uint8Array(width * height * 4) };
}

/** Copies `source` with its corner at (x, y), dropping what falls outside `target`. */
export function paste(target: Bitmap, source: Bitmap, x: number, y: number): Bitmap {
  const left = Math.max(0, -x);
  const right = Math.min(source.width, target.width - x);
  const bottom = Math.min(source.height, target.height - y);
  for (let row = Math.max(0, -y); row < bottom && left < right; row++) {
    const start = row * source.width;
    const line = source.data.subarray((start + left) * 4, (start + right) * 4);
    target.data.set(line, ((y + row) * target.width + x + left) * 4);
  }
  return target;
}

export function crop(source: Bitmap, area: Rectangle): Bitmap {
  return paste(blankBitmap(area), source, -area.x, -area.y);
}

/** Pads with transparency. An odd spare pixel goes to the right and below. */
export function centre(source: Bitmap, size: Size): Bitmap {
  const x = Math.floor((size.width - source.width) / 2);
  const y = Math.floor((size.height - source.height) / 2);
  return paste(blankBitmap(size), source, x, y);
}
