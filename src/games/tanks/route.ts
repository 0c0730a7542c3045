import { DIRECTIONS, type Direction } from 'colenda';
import { type Field, IMPASSABLE } from './field.js';

const NO_WAY = 0xffff;
/** Tiles that a search has yet to spread from. All searches share it, so that none makes garbage. */
const queue: number[] = [];

/** The easiest way from every tile to the nearest of some goals, shooting through bricks where that is quicker. */
export class Route {
  private readonly efforts: Uint16Array;
  private goals: readonly number[] = [];
  private version = -1;

  constructor(private readonly field: Field) {
    this.efforts = new Uint16Array(field.costs.length);
  }

  /** Searches again only if the goals or the field have changed. */
  to(goals: readonly number[]): this {
    const same = goals.length === this.goals.length && goals.every((goal, n) => goal === this.goals[n]);
    if (same && this.version === this.field.version) return this;
    this.goals = goals;
    this.version = this.field.version;
    this.search();
    return this;
  }

  /** In tiles driven, or infinite where there is no way. */
  effortFrom(tile: number): number {
    const effort = this.efforts[tile] ?? NO_WAY;
    return effort === NO_WAY ? Number.POSITIVE_INFINITY : effort;
  }

  /** Of equally good ways it keeps to `heading`. There is none at a goal, or where no goal can be reached. */
  directionFrom(tile: number, heading: Direction): Direction | null {
    let best: Direction | null = null;
    let least = this.effortFrom(tile);
    for (const direction of DIRECTIONS) {
      const effort = this.effortFrom(this.field.beside(tile, direction));
      if (effort > least || (effort === least && !(best && direction === heading))) continue;
      best = direction;
      least = effort;
    }
    return best;
  }

  private search(): void {
    const { efforts } = this;
    const { costs, layout } = this.field;
    const { columns } = layout;
    let queued = 0;
    const reach = (tile: number, from: number): void => {
      const effort = efforts[from] + costs[tile];
      if (costs[tile] === IMPASSABLE || effort >= efforts[tile]) return;
      efforts[tile] = effort;
      queue[queued++] = tile;
    };
    efforts.fill(NO_WAY);
    for (const goal of this.goals) {
      efforts[goal] = 0;
      queue[queued++] = goal;
    }
    for (let next = 0; next < queued; next++) {
      const tile = queue[next];
      if (tile % columns > 0) reach(tile - 1, tile);
      if (tile % columns < columns - 1) reach(tile + 1, tile);
      if (tile >= columns) reach(tile - columns, tile);
      if (tile + columns < costs.length) reach(tile + columns, tile);
    }
  }
}
