import type { Author } from '../../drivers/colenda/authorship.js';
import { type Color, TRANSPARENT } from '../../drivers/colenda/color.js';
import {
  BLOCK_COUNT,
  BLOCK_SIZE,
  COLUMNS,
  SCREEN_HEIGHT,
  SCREEN_WIDTH,
  SPRITE_PIXELS,
  SPRITE_SIZE,
} from '../../drivers/colenda/geometry.js';
import type { Gpu } from '../../drivers/colenda/gpu.js';
import type { Part } from './figure.js';
import { BOX_SIZE, countBits, moveRight, type Patch } from './overlaps.js';
import type { SpriteMemory } from './sprite-memory.js';

const BLOCK_ROW = (1 << BLOCK_SIZE) - 1;
/**
 * A block can stick out of the sprites. It is used if that is at most `easy` pixels for each hole that it fills. Up to
 * `worst` is accepted while holes are more than `MAX_HOLE_SHARE` of the sprites' pixels.
 */
const SPILL_PER_HOLE = { easy: 1, worst: 16 } as const;
const MAX_HOLE_SHARE = 0.012;

/** Puts blocks behind the holes that patches leave in overlapping sprites, so that the background does not show. */
export class Backing {
  private readonly holes = new Uint8Array(BLOCK_COUNT);
  /** The colour of most holes in each block, by Boyer and Moore's majority vote. */
  private readonly colors = new Uint16Array(BLOCK_COUNT);
  private readonly votes = new Uint8Array(BLOCK_COUNT);
  private readonly authors = new Int32Array(BLOCK_COUNT);
  private readonly blocks: number[] = [];
  private readonly covered = new Int32Array(BLOCK_SIZE);

  constructor(
    private readonly gpu: Gpu,
    private readonly memory: SpriteMemory,
  ) {}

  /** `unready` are parts that have no register in this frame, so all their pixels are holes. */
  draw(patches: readonly Patch[], shown: readonly Part[], unready: readonly Part[]): void {
    for (const patch of patches) this.findHoles(patch);
    for (const { x, y, tile, author } of unready) {
      tile.bitmap.pixels.forEach((color, n) => {
        if (color !== TRANSPARENT)
          this.addHole(x + (n % SPRITE_SIZE), y + Math.floor(n / SPRITE_SIZE), color, author);
      });
    }
    if (this.blocks.length === 0) return;
    const parts = shown.concat(unready);
    const tolerated = MAX_HOLE_SHARE * parts.reduce((sum, { tile }) => sum + tile.area, 0);
    let holesLeft = this.blocks.reduce((sum, block) => sum + this.holes[block], 0);
    const choices = this.blocks.splice(0).map((block) => {
      const [column, row] = [block % COLUMNS, Math.floor(block / COLUMNS)];
      return { block, column, row, spill: this.spillOf(column, row, parts) / this.holes[block] };
    });
    for (const { block, column, row, spill } of choices.sort((a, b) => a.spill - b.spill)) {
      if (spill <= (holesLeft > tolerated ? SPILL_PER_HOLE.worst : SPILL_PER_HOLE.easy)) {
        this.gpu.authorship?.actFor(this.authors[block]);
        this.gpu.setBlock(column, row, this.colors[block]);
        holesLeft -= this.holes[block];
      }
      this.holes[block] = this.votes[block] = 0;
    }
  }

  private findHoles({ part, foreign, visible, picture }: Patch): void {
    if (!part.slot) return;
    const start = part.slot.index * SPRITE_PIXELS;
    const { pixels } = this.memory;
    for (let y = 0; y < BOX_SIZE; y++) {
      const own = this.memory.hasHolesLeft && y < SPRITE_SIZE ? part.tile.rows[y] & visible[y] : 0;
      for (let left = foreign[y] | own; left !== 0; left &= left - 1) {
        const x = 31 - Math.clz32(left & -left);
        if (x === SPRITE_SIZE || pixels[start + y * SPRITE_SIZE + x] === TRANSPARENT)
          this.addHole(part.x + x, part.y + y, picture.pixels[y * BOX_SIZE + x], part.author);
      }
    }
  }

  private addHole(x: number, y: number, color: Color, author: Author): void {
    if (x >= SCREEN_WIDTH || y >= SCREEN_HEIGHT) return;
    const block = Math.floor(y / BLOCK_SIZE) * COLUMNS + Math.floor(x / BLOCK_SIZE);
    if (this.holes[block]++ === 0) this.blocks.push(block);
    if (this.votes[block] === 0) this.colors[block] = color;
    this.authors[block] = author;
    this.votes[block] += this.colors[block] === color ? 1 : -1;
  }

  /** The pixels of a block that belong to no sprite. */
  private spillOf(column: number, row: number, parts: readonly Part[]): number {
    const { covered } = this;
    covered.fill(0);
    for (const { x, y, tile } of parts) {
      const across = x - column * BLOCK_SIZE;
      const down = y - row * BLOCK_SIZE;
      if (across >= BLOCK_SIZE || across <= -SPRITE_SIZE) continue;
      for (let line = Math.max(0, down); line < Math.min(BLOCK_SIZE, down + SPRITE_SIZE); line++)
        covered[line] |= moveRight(tile.rows[line - down], across);
    }
    let spill = 0;
    for (let line = 0; line < BLOCK_SIZE; line++) spill += countBits(~covered[line] & BLOCK_ROW);
    return spill;
  }
}
