import { TRANSPARENT } from '../../drivers/colenda/color.js';
import { BLOCK_SIZE } from '../../drivers/colenda/geometry.js';
import type { Art } from '../art.js';
import type { Screen } from '../draw/screen.js';
import { intersection, type Point, type Rect } from '../geometry.js';
import { blankBitmap, fillRect } from '../pixels.js';
import type { Canvas, Painter } from './paint.js';
import type { MapLayer } from './tiled-map.js';

/** Blocks kept ready on each side of the view, so that most frames paint nothing. */
const MARGIN = 8;

/** Layers that scroll together, with their picture of the part of the map that is in view. */
export class Plane {
  readonly layers: MapLayer[] = [];
  private canvas: Canvas = { x: 0, y: 0, ...blankBitmap(0, 0) };
  private art?: Art;
  /** The parts of the canvas that animated tiles cover, unless a change to the map may have added some. */
  private moving?: Rect[];
  private time = 0;

  constructor(
    private readonly painter: Painter,
    readonly parallax: Point,
  ) {}

  /** `area` is in blocks and `view` in pixels. Along `axis` the view glides, and otherwise it moves by blocks. */
  draw(screen: Screen, area: Rect, view: Point, axis: 'x' | 'y'): void {
    const start = (view[axis] * this.parallax[axis]) / BLOCK_SIZE;
    const other = axis === 'x' ? 'y' : 'x';
    const side = Math.round((view[other] * this.parallax[other]) / BLOCK_SIZE);
    const width = area.width + (axis === 'x' ? 2 * MARGIN : 0);
    const height = area.height + (axis === 'y' ? 2 * MARGIN : 0);
    const { canvas } = this;
    const into = start - canvas[axis];
    const fits = canvas.width === width && canvas.height === height;
    if (!this.art || !fits || canvas[other] !== side || !(into >= 0 && into < 2 * MARGIN - 1)) {
      const pixels = fits ? canvas.pixels : new Uint16Array(width * height);
      const first = Math.floor(start) - MARGIN;
      this.canvas = { x: axis === 'x' ? first : side, y: axis === 'x' ? side : first, width, height, pixels };
      this.art = { name: 'map', width, height, frames: [pixels] };
      this.paintAll();
    }
    screen.scroll(this.art, area, axis, start - this.canvas[axis]);
  }

  /** Moves animated tiles on to their frames at `time`. */
  animate(time: number): void {
    this.time = time;
    if (this.moving) for (const part of this.moving) this.paint(part);
    else this.paintAll();
  }

  repaint(part: Rect): void {
    const moving: Rect[] = [];
    this.paint(part, moving);
    if (moving.length > 0) this.moving = undefined;
  }

  private paintAll(): void {
    this.moving = [];
    this.paint(this.canvas, this.moving);
  }

  private paint(part: Rect, moving?: Rect[]): void {
    const { canvas } = this;
    const clip = intersection(part, canvas);
    fillRect(canvas, clip.x - canvas.x, clip.y - canvas.y, clip.width, clip.height, TRANSPARENT);
    for (const layer of this.layers) this.painter.paint(canvas, clip, layer, this.time, moving);
  }
}
