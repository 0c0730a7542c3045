import { fitsIn, type Image, type Size } from '../image.js';
import { type Edges, findEdges } from './edges.js';
import { fitGrid, type Grid, isConvincing } from './grid.js';

export interface Search {
  /** The size of one sprite or background. */
  readonly box: Size;
  /** Also look for art smaller than the box. */
  readonly smaller: boolean;
  /** Also look for a row or column of boxes. */
  readonly strips: boolean;
  /** The image could as well be a sheet, so only detailed art that fills the box counts. */
  readonly doubtful: boolean;
}

/** Fewer pixels than this on the longer side are stripes or squares, as in a flag, and not enlarged art. */
const SMALLEST_ART = 6;

/** Finds the grid of pixel art that was enlarged without smoothing, by any factor. */
export function findEnlargedArt(frames: readonly Image[], search: Search): Grid | undefined {
  const { box, doubtful } = search;
  const strip = search.strips ? stripSize(frames[0], box) : undefined;
  // A blended boundary makes two edges.
  const edges = findEdges(frames, 2 * Math.max((strip ?? box).width, (strip ?? box).height));
  if (!edges) return undefined;

  const ladder = sizesWithin(frames[0], box);
  const full = firstFit(edges, ladder.at(-1) ?? []);
  if (full && !doubtful) return full;
  if (!search.smaller) return undefined;
  // Whatever fits a grid also fits one twice as fine, so the coarsest is the art's own.
  const small = firstFit(edges, ladder.slice(0, -1).flat());
  if (small && Math.max(small.width, small.height) >= SMALLEST_ART && isConvincing(edges, small, 1 / 3)) {
    return doubtful ? undefined : small;
  }
  const grid = full ?? (strip && fitGrid(edges, strip));
  return grid && isConvincing(edges, grid, doubtful ? 1 / 2 : 0) ? grid : undefined;
}

function firstFit(edges: Edges, sizes: readonly Size[]): Grid | undefined {
  for (const size of sizes) {
    const grid = fitGrid(edges, size);
    if (grid) return grid;
  }
  return undefined;
}

/** The sizes with the image's proportions that fit in `box`: one list for each length of the limiting side. */
function sizesWithin(image: Size, box: Size): Size[][] {
  const wide = image.width * box.height >= image.height * box.width;
  const [main, other] = wide ? [image.width, image.height] : [image.height, image.width];
  return Array.from({ length: wide ? box.width : box.height }, (_, index) => {
    const exact = (other * (index + 1)) / main;
    const factor = main / (index + 1);
    // Each side of an enlargement is rounded on its own.
    return [...new Set([Math.round(exact), Math.floor(exact), Math.ceil(exact)])]
      .filter((count) => count > 0 && Math.abs(count - exact) * factor <= Math.max(1.5, factor / 4))
      .map((count) => (wide ? { width: index + 1, height: count } : { width: count, height: index + 1 }))
      .filter((size) => fitsIn(size, box));
  });
}

function stripSize({ width, height }: Size, box: Size): Size | undefined {
  const [long, short] = [Math.max(width, height), Math.min(width, height)];
  const count = Math.round(long / short);
  if (count < 2 || Math.abs(long - count * short) > count) return undefined;
  return width > height ? { ...box, width: box.width * count } : { ...box, height: box.height * count };
}
