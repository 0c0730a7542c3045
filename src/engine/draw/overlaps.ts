import { SPRITE_REGISTERS, SPRITE_SIZE } from '../../drivers/colenda/geometry.js';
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

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** For each sprite, a bit for every sprite that it touches, directly or through others. */
const touching = new Int32Array(SPRITE_REGISTERS);

/** Sets of touching sprites in which one hides part of another, as ascending indexes into `placements`. */
export function findHuddles(placements: readonly Placement[]): number[][] {
  let hiders = 0;
  for (let front = 0; front < placements.length; front++) {
    let set = 1 << front;
    for (let back = 0; back < front; back++) {
      const hides = covers(placements[front], placements[back], BOX_SIZE);
      if (hides) hiders |= 1 << front;
      if (hides || covers(placements[back], placements[front], BOX_SIZE)) set |= touching[back];
    }
    for (let left = set; left !== 0; left &= left - 1) touching[lowestBit(left)] = set;
  }
  const huddles: number[][] = [];
  while (hiders !== 0) {
    const set = touching[lowestBit(hiders)];
    const huddle: number[] = [];
    for (let left = set; left !== 0; left &= left - 1) huddle.push(lowestBit(left));
    huddles.push(huddle);
    hiders &= ~set;
  }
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
