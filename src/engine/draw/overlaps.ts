import { SPRITE_SIZE } from '../../drivers/colenda/geometry.js';
import { blankBitmap, paste } from '../pixels.js';
import { type Placement, Tile } from './tiles.js';

/** The GPU consults one sprite for each pixel of a box this wide, so even transparent pixels hide those behind. */
const BOX_SIZE = SPRITE_SIZE + 1;

function covers(front: Placement, back: Placement, size: number): boolean {
  const { bounds } = back.tile;
  const x = back.x + bounds.x - front.x;
  const y = back.y + bounds.y - front.y;
  return x < size && y < size && x + bounds.width > 0 && y + bounds.height > 0;
}

/** Sets of sprites that could hide each other, as ascending indexes into `placements`. */
export function findHuddles(placements: readonly Placement[]): number[][] {
  let huddles: number[][] = [];
  for (let front = 1; front < placements.length; front++) {
    for (let back = 0; back < front; back++) {
      const a = placements[front];
      const b = placements[back];
      if (!covers(a, b, BOX_SIZE) && !covers(b, a, BOX_SIZE)) continue;
      const [first = [front], second = [back]] = [front, back].map((n) =>
        huddles.find((set) => set.includes(n)),
      );
      if (first === second) continue;
      huddles = [...huddles.filter((set) => set !== first && set !== second), [...second, ...first]];
    }
  }
  for (const huddle of huddles) huddle.sort((a, b) => a - b);
  return huddles;
}

/**
 * Sprites, back to front, that show a huddle as if transparency worked: each carries the pixels that it would hide.
 * That frees their order, and those further down and right go in front, where their 21st row and column hide least.
 */
export function blend(huddle: readonly Placement[]): Placement[] {
  const order = huddle.toSorted((a, b) => a.x + a.y - (b.x + b.y));
  return order.map((front, depth) => {
    const layers = huddle.filter(
      (other) => order.indexOf(other) <= depth && covers(front, other, SPRITE_SIZE),
    );
    if (layers.length === 1) return front;
    const bitmap = blankBitmap(SPRITE_SIZE, SPRITE_SIZE);
    for (const { tile, x, y } of layers) paste(bitmap, tile.bitmap, x - front.x, y - front.y);
    return { tile: new Tile(bitmap, true), x: front.x, y: front.y };
  });
}
