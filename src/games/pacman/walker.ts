import { type Direction, OPPOSITE, VECTOR } from 'colenda';
import { CELL_SIZE, type Cell, columnOf, MAZE_COLUMNS, type Maze, neighbor, rowOf } from './maze.js';

const MAZE_WIDTH = MAZE_COLUMNS * CELL_SIZE;
/** Pixels between centres. Sprites overlap a little first, so that a near miss is a miss. */
const TOUCH_DISTANCE = 13;
const TURN_MEMORY_STEPS = 40;

/** Glides from cell to cell, and picks its way on each. */
export abstract class Walker {
  /** Pixels from `cell` towards the next. */
  progress = 0;

  constructor(
    protected readonly maze: Maze,
    public cell: Cell,
    public direction: Direction,
  ) {}

  /** The top left corner of the cell-sized square that it fills, in pixels from the maze's. */
  get x(): number {
    return columnOf(this.cell) * CELL_SIZE + VECTOR[this.direction].x * this.progress;
  }

  get y(): number {
    return rowOf(this.cell) * CELL_SIZE + VECTOR[this.direction].y * this.progress;
  }

  /** Where it can next turn. */
  get nextCell(): Cell {
    return this.progress === 0 ? this.cell : neighbor(this.cell, this.direction);
  }

  get nearestCell(): Cell {
    return this.progress < CELL_SIZE / 2 ? this.cell : this.nextCell;
  }

  touches(other: Walker): boolean {
    const across = Math.abs(this.x - other.x);
    return Math.min(across, MAZE_WIDTH - across) + Math.abs(this.y - other.y) < TOUCH_DISTANCE;
  }

  /** The way out of the cell that it stands on, or null to stay. */
  protected abstract chooseWay(): Direction | null;

  protected advance(pixels: number): void {
    for (let left = pixels; left > 0; ) {
      if (this.progress === 0) {
        const way = this.chooseWay();
        if (!way) return;
        this.direction = way;
      }
      const stride = Math.min(left, CELL_SIZE - this.progress);
      left -= stride;
      this.progress += stride;
      if (this.progress === CELL_SIZE) {
        this.cell = this.nextCell;
        this.progress = 0;
      }
    }
  }

  protected turnBack(): void {
    if (this.progress > 0) {
      this.cell = this.nextCell;
      this.progress = CELL_SIZE - this.progress;
    }
    this.direction = OPPOSITE[this.direction];
  }
}

/** A walker that a person steers. It waits for a first push, then keeps going until it meets a wall. */
export class Player extends Walker {
  static readonly SPEED = 2;
  isMoving = false;
  private wish: Direction | null = null;
  private wishSteps = 0;

  /** A turn is remembered for a while, even if the player goes back to pushing straight ahead. */
  steer(direction: Direction | null): void {
    if (direction && !(this.isMoving && direction === this.direction)) {
      this.wish = direction;
      this.wishSteps = TURN_MEMORY_STEPS;
    } else if (--this.wishSteps < 0) {
      this.wish = null;
    }
  }

  move(): void {
    if (this.progress > 0 && this.wish === OPPOSITE[this.direction]) {
      this.turnBack();
      this.wish = null;
    }
    this.advance(Player.SPEED);
  }

  protected chooseWay(): Direction | null {
    const { wish, maze, cell } = this;
    if (wish && maze.isOpen(cell, wish)) {
      this.wish = null;
      this.isMoving = true;
      return wish;
    }
    this.isMoving &&= maze.isOpen(cell, this.direction);
    return this.isMoving ? this.direction : null;
  }
}
