import { NO_AUTHOR } from '../../drivers/colenda/authorship.js';
import { TRANSPARENT } from '../../drivers/colenda/color.js';
import {
  BLOCK_SIZE,
  COLUMNS,
  ROWS,
  SCREEN_HEIGHT,
  SCREEN_WIDTH,
  SPRITE_SIZE,
} from '../../drivers/colenda/geometry.js';
import type { Gpu } from '../../drivers/colenda/gpu.js';
import type { Art } from '../art.js';
import { contains, overlaps, type Rect } from '../geometry.js';
import type { OrientedFrame } from './oriented-frame.js';
import type { Slot } from './sprite-slots.js';
import { masked, type Placement, type SpriteTile, shifted } from './tiles.js';

/** In pixels a frame. A figure that is further than this from every figure of the last frame is new. */
const MAX_SPEED = 32;
/** A figure can continue one of other art, if neither is this many times as large as the other. */
const MAX_GROWTH = 1.5;

/** One tile of a figure on the screen. It takes one sprite register. */
export class Part {
  tile!: SpriteTile;
  /** Where it is within the figure. */
  source!: Placement;
  x = 0;
  y = 0;
  /** False when the figure's next part is directly below, and hides the 21st row of this one. */
  showsRowBelow = true;
  /** Whether the figure's art is only this one tile. */
  isWholeFigure = true;
  /** Whether it shows its picture of the last frame, because the new one is not ready. */
  isOutOfDate = false;
  author = NO_AUTHOR;
  slot: Slot | undefined;
  /** The same part of the figure in the last frame. */
  previous: Part | undefined;
}

/** What one call of `screen.sprite` draws. These objects are reused, so that an ordinary frame makes no garbage. */
export class Figure {
  art!: Art;
  frame!: OrientedFrame;
  x = 0;
  y = 0;
  clip: Rect | undefined;
  priority = 0;
  author = NO_AUTHOR;
  /** The panels that were drawn over it. */
  readonly panels: Rect[] = [];
  readonly parts: Part[] = [];
  /** Whether some of its tiles are off the screen. */
  isPartlyOutside = false;
  /** The figure of the last frame that this one continues. */
  previous: Figure | undefined;
  /** A new figure is `loading`, and is not shown, until all its pictures are in sprite memory. */
  state: 'sprites' | 'blocks' | 'loading' = 'sprites';
  /** Its place among overlapping figures, counted from the front, or -1 if it overlaps none. */
  depth = -1;
  private readonly spareParts: Part[] = [];

  /** Whether the player saw it in the last frame. */
  get wasVisible(): boolean {
    return this.previous !== undefined && this.previous.state !== 'loading';
  }

  /** Makes `parts` from the tiles of `frame` that can be seen. */
  cut(frame: OrientedFrame): void {
    const { parts, spareParts, clip, panels } = this;
    const { tiles } = frame;
    let count = 0;
    this.isPartlyOutside = false;
    for (let n = 0; n < tiles.length; n++) {
      const source = tiles[n];
      const x = this.x + source.x;
      const y = this.y + source.y;
      if (!isOnScreen(source.tile, x, y)) {
        this.isPartlyOutside = true;
        continue;
      }
      let tile = clip ? masked(source.tile, x, y, clip) : source.tile;
      // The GPU has no negative coordinates, so the sprite stays at the edge and its picture is shifted instead.
      if (x < 0 || y < 0) tile = shifted(tile.bitmap, Math.min(0, x), Math.min(0, y));
      if (tile.isEmpty) continue;
      spareParts[count] ??= new Part();
      const part = spareParts[count];
      part.tile = tile;
      part.source = source;
      part.x = Math.max(0, x);
      part.y = Math.max(0, y);
      if (panels.length > 0 && touchesAny(part, panels)) continue;
      part.showsRowBelow = true;
      part.isWholeFigure = tiles.length === 1;
      part.isOutOfDate = false;
      part.author = this.author;
      part.slot = part.previous = undefined;
      const above = count > 0 ? parts[count - 1] : undefined;
      if (above?.x === part.x && part.y - above.y <= SPRITE_SIZE) above.showsRowBelow = false;
      parts[count++] = part;
    }
    if (parts.length !== count) parts.length = count;
  }

  drawInBlocks(gpu: Gpu): void {
    gpu.authorship?.actFor(this.author);
    const { x, y, width, height, pixels } = this.frame.blockCopy;
    const left = Math.round((this.x + x) / BLOCK_SIZE);
    const top = Math.round((this.y + y) / BLOCK_SIZE);
    const isLimited = this.clip || this.panels.length > 0;
    for (let row = Math.max(0, top); row < Math.min(ROWS, top + height); row++) {
      for (let column = Math.max(0, left); column < Math.min(COLUMNS, left + width); column++) {
        const color = pixels[(row - top) * width + column - left];
        if (color !== TRANSPARENT && (!isLimited || this.covers(column, row)))
          gpu.setBlock(column, row, color);
      }
    }
  }

  private covers(column: number, row: number): boolean {
    const centre = { x: (column + 0.5) * BLOCK_SIZE, y: (row + 0.5) * BLOCK_SIZE };
    if (this.clip && !contains(this.clip, centre)) return false;
    return !this.panels.some((panel) => contains(panel, centre));
  }
}

function isOnScreen({ bounds }: SpriteTile, x: number, y: number): boolean {
  const left = x + bounds.x;
  const top = y + bounds.y;
  return left < SCREEN_WIDTH && top < SCREEN_HEIGHT && left + bounds.width > 0 && top + bounds.height > 0;
}

function touchesAny({ tile: { bounds }, x, y }: Part, areas: readonly Rect[]): boolean {
  const opaque = { x: x + bounds.x, y: y + bounds.y, width: bounds.width, height: bounds.height };
  return areas.some((area) => overlaps(area, opaque));
}

/**
 * A game does not say which sprite is which, so this guesses: each figure continues the nearest one of the last frame
 * that has the same art, or else a similar size. A wrong guess only costs instructions.
 */
export function findPrevious(figures: readonly Figure[], last: readonly Figure[]): void {
  const free = last.slice();
  for (const figure of figures) figure.previous = takeNearest(free, figure, true);
  for (const figure of figures) figure.previous ??= takeNearest(free, figure, false);
}

function takeNearest(free: Figure[], figure: Figure, needsSameArt: boolean): Figure | undefined {
  let best = -1;
  let bestDistance = MAX_SPEED + 1;
  for (let n = 0; n < free.length && bestDistance > 0; n++) {
    const other = free[n];
    if (needsSameArt && other.art !== figure.art) continue;
    const distance = Math.max(Math.abs(other.x - figure.x), Math.abs(other.y - figure.y));
    if (distance >= bestDistance || !(needsSameArt || haveSimilarSizes(figure, other))) continue;
    best = n;
    bestDistance = distance;
  }
  if (best < 0) return undefined;
  const nearest = free[best];
  free[best] = free[free.length - 1];
  free.pop();
  return nearest;
}

function haveSimilarSizes({ frame: { bitmap: a } }: Figure, { frame: { bitmap: b } }: Figure): boolean {
  const ratio = (a.width + a.height) / (b.width + b.height);
  return ratio <= MAX_GROWTH && ratio >= 1 / MAX_GROWTH;
}

/** Links each part to the part of the previous figure that was at about the same place within it. */
export function findPreviousParts({ parts, previous }: Figure): void {
  if (!previous) return;
  for (const part of parts) {
    for (const other of previous.parts) {
      const distance = Math.max(
        Math.abs(other.source.x - part.source.x),
        Math.abs(other.source.y - part.source.y),
      );
      if (other.slot && (distance < SPRITE_SIZE / 2 || parts.length + previous.parts.length === 2))
        part.previous = other;
    }
  }
}
