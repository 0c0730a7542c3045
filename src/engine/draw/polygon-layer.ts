import type { Author } from '../../drivers/colenda/authorship.js';
import type { Color } from '../../drivers/colenda/color.js';
import {
  BLOCK_SIZE,
  POLYGON_MAX_CENTRE,
  POLYGON_SLOTS_FRONT_TO_BACK,
  polygonHalfWidth,
  ROWS,
} from '../../drivers/colenda/geometry.js';
import type { Gpu } from '../../drivers/colenda/gpu.js';
import { overlaps, type Rect } from '../geometry.js';
import type { BlockLayer } from './block-layer.js';

export interface PolygonShape {
  readonly shape: 'square' | 'triangle';
  readonly x: number;
  readonly y: number;
  /** The GPU's size, from 1 to 15. */
  readonly size: number;
  readonly color: Color;
  readonly priority: number;
  readonly author: Author;
}

const SLOTS_BACK_TO_FRONT = POLYGON_SLOTS_FRONT_TO_BACK.toReversed();
const OUT_OF_POLYGONS =
  "A frame has more polygons than the GPU's 15, so the least important are shown in blocks. " +
  'To choose which, give screen.square and screen.triangle a priority.';

/** The polygons of one frame, back to front. */
export class PolygonLayer {
  private shapes: PolygonShape[] = [];
  private shown = SLOTS_BACK_TO_FRONT.length;

  constructor(
    private readonly gpu: Gpu,
    private readonly blocks: BlockLayer,
    private readonly notify: (message: string) => void,
  ) {}

  clear(): void {
    if (this.shapes.length > 0) this.shapes = [];
  }

  /**
   * The GPU hides a polygon that crosses the left or top edge, or fills the screen with it. Such a polygon, and one
   * whose centre is beyond the GPU's range, is drawn in blocks.
   */
  add(shape: PolygonShape): void {
    const fits =
      Math.min(shape.x, shape.y) >= polygonHalfWidth(shape.size) &&
      Math.max(shape.x, shape.y) <= POLYGON_MAX_CENTRE;
    if (fits) this.shapes.push(shape);
    else this.drawAsBlocks(shape);
  }

  /** Turns the polygons that touch `area` into blocks, so that other blocks can cover them. */
  turnIntoBlocks(area: Rect): void {
    this.shapes = this.shapes.filter((shape) => {
      const half = polygonHalfWidth(shape.size);
      const touches = overlaps(area, {
        x: shape.x - half,
        y: shape.y - half,
        width: 2 * half + 1,
        height: 2 * half + 1,
      });
      if (touches) this.drawAsBlocks(shape);
      return !touches;
    });
  }

  commit(): void {
    if (this.shapes.length > SLOTS_BACK_TO_FRONT.length) this.showLeastImportantInBlocks();
    const { shapes, gpu } = this;
    for (let n = 0; n < shapes.length; n++) {
      gpu.authorship?.actFor(shapes[n].author);
      gpu.setPolygon(SLOTS_BACK_TO_FRONT[n], shapes[n]);
    }
    for (let n = shapes.length; n < this.shown; n++) gpu.hidePolygon(SLOTS_BACK_TO_FRONT[n]);
    this.shown = shapes.length;
  }

  /** Among equal priorities, the shapes drawn first become blocks, because blocks are behind polygons. */
  private showLeastImportantInBlocks(): void {
    const byPriority = this.shapes.toSorted((a, b) => a.priority - b.priority);
    const kept = new Set(byPriority.slice(-SLOTS_BACK_TO_FRONT.length));
    for (const shape of this.shapes) if (!kept.has(shape)) this.drawAsBlocks(shape);
    this.shapes = this.shapes.filter((shape) => kept.has(shape));
    this.notify(OUT_OF_POLYGONS);
  }

  /** Fills the blocks whose centres are inside the shape. */
  private drawAsBlocks({ shape, x, y, size, color, author }: PolygonShape): void {
    this.gpu.authorship?.actFor(author);
    const half = polygonHalfWidth(size);
    const nearestEdge = (pixels: number): number => Math.round(pixels / BLOCK_SIZE);
    const endRow = Math.min(ROWS, nearestEdge(y + half));
    for (let row = Math.max(0, nearestEdge(y - half)); row < endRow; row++) {
      const reach = shape === 'square' ? half : ((row + 0.5) * BLOCK_SIZE - (y - half)) / 2;
      const left = nearestEdge(x - reach);
      this.blocks.rect(left, row, nearestEdge(x + reach) - left, 1, color);
    }
    this.gpu.authorship?.actFor();
  }
}
