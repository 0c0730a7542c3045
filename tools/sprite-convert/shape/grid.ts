import { gather, type Image, type Size } from '../image.js';
import type { AxisEdges, Edges } from './edges.js';

/** How enlarged art lies in an image: its own size, and for each of its columns and rows one that shows it. */
export interface Grid extends Size {
  readonly columns: readonly number[];
  readonly rows: readonly number[];
}

/** Pixel number `n` of the art begins at `start + n * step`, give or take `slack`. */
interface Ruler {
  readonly start: number;
  readonly step: number;
  readonly slack: number;
}

type Convention = (length: number, count: number) => Ruler;

/** A boundary that falls exactly between two pixels goes either way, by a tool's rounding errors. */
const ROUNDING = 0.5 + 1e-4;

const shifted =
  (start: number): Convention =>
  (length, count) => ({ start, step: length / count, slack: ROUNDING });

/** Where tools put the boundaries when the factor is not whole. The likeliest comes first. */
const CONVENTIONS: readonly Convention[] = [
  // Sampling at the middle of each new pixel: browsers, Pillow, GIMP, ImageMagick.
  shifted(0),
  // Sampling at its corner: OpenCV, Aseprite, and most scripts.
  shifted(0.5),
  // Drawing a rectangle for each old pixel, with its corner rounded down.
  shifted(-0.5),
  // Lining up the first and last pixels: SciPy.
  (length, count) => {
    const step = (length - 1) / Math.max(1, count - 1);
    return { start: 0.5 - step / 2, step, slack: ROUNDING };
  },
  // Rounding the corner's place in place of cutting it off, which moves everything by half an old pixel.
  (length, count) => ({ start: 0.5 - length / count / 2, step: length / count, slack: ROUNDING }),
];

/** From this factor on, the middle of an enlarged pixel is safe from drift and from a blended border. */
const WIDE_STEP = 4;

/** Fixed-point arithmetic drifts, and drawing at fractional places blends the pixel on each boundary. */
const drifting: Convention = (length, count) => {
  const step = length / count;
  return { start: 0, step, slack: step < WIDE_STEP ? 0 : Math.max(1, Math.min(step / 8, 3)) };
};

function follows({ edges }: AxisEdges, count: number, { start, step, slack }: Ruler): boolean {
  let previous = 0;
  for (const edge of edges) {
    const boundary = Math.round((edge - start) / step);
    if (boundary < 1 || boundary >= count || Math.abs(start + boundary * step - edge) > slack) return false;
    if (boundary === previous && slack <= ROUNDING) return false;
    previous = boundary;
  }
  return true;
}

function middles({ length }: AxisEdges, count: number, { start, step }: Ruler): number[] {
  return Array.from({ length: count }, (_, index) =>
    Math.max(0, Math.min(length - 1, Math.floor(start + (index + 0.5) * step))),
  );
}

/** The grid on which the image is art of `size` enlarged, if every edge lies on it. */
export function fitGrid({ across, down }: Edges, { width, height }: Size): Grid | undefined {
  if (width > across.length || height > down.length) return undefined;
  for (const convention of [...CONVENTIONS, drifting]) {
    const [x, y] = [convention(across.length, width), convention(down.length, height)];
    if (follows(across, width, x) && follows(down, height, y)) {
      return { width, height, columns: middles(across, width, x), rows: middles(down, height, y) };
    }
  }
  return undefined;
}

/** The art at its own size. */
export function sample(image: Image, grid: Grid): Image {
  return gather(image, grid, (x, y) => grid.rows[y] * image.width + grid.columns[x]);
}

/** Edges that land on a grid by luck less than once in 2 to this power count as proof. */
const PROOF_BITS = 12;

/**
 * Whether the image must be art of this size, and is not just a plain shape that many grids fit: luck cannot
 * explain its edges, and on each axis they use at least `detail` of the grid's boundaries.
 */
export function isConvincing({ across, down }: Edges, grid: Size, detail: number): boolean {
  let bits = 0;
  for (const [{ length, edges }, count] of [
    [across, grid.width],
    [down, grid.height],
  ] as const) {
    if (edges.length < Math.max(Math.min(2, count - 1), detail * (count - 1))) return false;
    const used = Math.min(edges.length, count - 1);
    for (let edge = 1; edge <= used; edge++) bits += Math.log2((length - edge) / (count - edge));
  }
  return bits >= PROOF_BITS;
}
