import { BLOCK_SIZE, type Random } from 'colenda';
import type { Catalogue } from './catalogue.js';
import { GAP } from './joins.js';
import type { Section } from './section.js';
import { Ground, type Terrain } from './terrain.js';
import { Thing } from './things.js';

const ALIVE = 3;

/** A section in the level. Its columns are blocks from the start of the run. */
export interface Stretch {
  readonly section: Section;
  readonly column: number;
  readonly end: number;
  readonly things: Thing[];
}

/** The endless level, of which three sections exist at a time. */
export class Course implements Terrain {
  readonly stretches: Stretch[] = [];
  private joined = 0;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly random: Random,
  ) {
    while (this.stretches.length < ALIVE) this.extend();
  }

  groundAt(column: number, row: number): number {
    for (const stretch of this.stretches) {
      if (column < stretch.end) return stretch.section.terrain.groundAt(column - stretch.column, row);
    }
    return Ground.air;
  }

  /** `left` is the edge of the screen, in pixels. */
  scrollTo(left: number): void {
    if (this.stretches[0].end * BLOCK_SIZE > left) return;
    this.stretches.shift();
    this.extend();
  }

  private extend(): void {
    const { opening, pool } = this.catalogue;
    const last = this.stretches.at(-1);
    const others = pool.filter((section) => section !== last?.section);
    const section = opening[this.joined++] ?? this.random.pick(others);
    const column = last ? last.end + GAP : 0;
    const things: Thing[] = [];
    this.stretches.push({ section, column, end: column + section.terrain.columns, things });
    for (const spawn of section.spawns) things.push(new Thing(this, spawn, column * BLOCK_SIZE));
  }
}
