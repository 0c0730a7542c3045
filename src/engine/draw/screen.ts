import { checkRange } from '../../common/errors.js';
import { onlyOnce } from '../../common/only-once.js';
import { authorOn, NO_AUTHOR } from '../../drivers/colenda/authorship.js';
import { type Color, TRANSPARENT } from '../../drivers/colenda/color.js';
import { BLOCK_SIZE, POLYGON_MAX_SIZE, polygonHalfWidth } from '../../drivers/colenda/geometry.js';
import type { Gpu } from '../../drivers/colenda/gpu.js';
import { checkColor } from '../../drivers/colenda/instructions.js';
import { type Art, type FrameChoice, frameAt } from '../art.js';
import type { Rect } from '../geometry.js';
import { BlockLayer } from './block-layer.js';
import { type OrientedFrame, orientedFrameOf, type Transform } from './oriented-frame.js';
import { PolygonLayer, type PolygonShape } from './polygon-layer.js';
import { SpriteLayer } from './sprite-layer.js';
import { labelOf, type TextStyle } from './text.js';

export interface ArtOptions extends FrameChoice, Transform {}

export interface PriorityOption {
  /** When the GPU has too few sprites or polygons, those with the lowest priority are shown in blocks. 0 by default. */
  readonly priority?: number;
}

export interface SpriteOptions extends ArtOptions, PriorityOption {
  /** Shows only what lies inside this part of the screen, in pixels: for a doorway or a window. */
  readonly clip?: Rect;
}

export interface CircleOptions {
  readonly filled?: boolean;
}

/**
 * What a game draws on. Every frame starts empty, and only what differs from the last one reaches the GPU.
 *
 * Sprites are in front of polygons, and polygons in front of blocks. Within each kind, later is in front.
 * Positions are rounded, and may lie off the screen.
 */
export interface Screen {
  /** Milliseconds that the scene being drawn has run. Animations follow it. */
  readonly time: number;

  /** The colour wherever nothing is drawn. It starts each frame as black. */
  background(color: Color): void;

  // In blocks of 8 x 8 pixels: 80 columns and 60 rows.
  block(column: number, row: number, color: Color): void;
  /** The colour of a block as drawn so far in this frame, or the background's where there is no block. */
  colorAt(column: number, row: number): Color;
  rect(column: number, row: number, width: number, height: number, color: Color): void;
  outline(column: number, row: number, width: number, height: number, color: Color): void;
  /** Both ends are included. */
  line(column1: number, row1: number, column2: number, row2: number, color: Color): void;
  /** Placed by its centre, and `2 * radius + 1` blocks wide. With `{ filled: false }` it is only an outline. */
  circle(column: number, row: number, radius: number, color: Color, options?: CircleOptions): void;
  /** A rectangle that also covers the polygons and sprites drawn so far, for a message over a game. */
  panel(column: number, row: number, width: number, height: number, color: Color): void;
  /** A block for each pixel of the art. */
  picture(art: Art, column: number, row: number, options?: ArtOptions): void;
  /**
   * Fills an area with repeated copies of the art, starting `offset` blocks into it along `axis`. A fraction of a block
   * is shown by blending the edges, so the movement is smooth. While the art moves, each colour edge that crosses the
   * axis costs about one instruction a frame.
   */
  scroll(art: Art, area: Rect, axis: 'x' | 'y', offset: number, options?: ArtOptions): void;
  /** Capitals, 5 blocks high from `row`. Accents take the two rows above. */
  text(text: string | number, column: number, row: number, color: Color, style?: TextStyle): void;

  // In pixels: 640 x 480.
  /** Art of any size, placed by its top left corner. Each 20 x 20 pixels take one of the 31 registers. */
  sprite(art: Art, x: number, y: number, options?: SpriteOptions): void;
  /**
   * Sends every frame of the art to sprite memory, in frames that have instructions to spare. It is then ready to show.
   */
  preload(art: Art, transform?: Transform): void;
  /** Small text made of sprites. */
  label(text: string | number, x: number, y: number, color: Color, style?: TextStyle & PriorityOption): void;
  /** Placed by its centre. The GPU has widths from 20 to 160, in steps of 10, and the nearest is used. */
  square(x: number, y: number, width: number, color: Color, options?: PriorityOption): void;
  /** Like `square`. It points up. */
  triangle(x: number, y: number, width: number, color: Color, options?: PriorityOption): void;

  /** Sprite registers that this frame has not used yet. Check it before drawing what is only decoration. */
  readonly spritesLeft: number;
}

const NO_OPTIONS = {};
const BLACK = 0;

/** It never gives -0, which would make the loops that use the result work in floating point. */
function rounded(field: string, value: number): number {
  if (typeof value === 'number' && (value | 0) === value) return value | 0;
  if (Number.isFinite(value)) return Math.round(value) + 0;
  throw new RangeError(`${field} must be a number, got ${typeof value === 'string' ? `"${value}"` : value}`);
}

function priorityOf({ priority = 0 }: PriorityOption): number {
  rounded('priority', priority);
  return priority;
}

function roundedRect({ x, y, width, height }: Rect): Rect {
  return {
    x: rounded('x', x),
    y: rounded('y', y),
    width: rounded('width', width),
    height: rounded('height', height),
  };
}

/** Collects a frame between `begin` and `commit`, and gives it to the GPU driver. */
export class GpuScreen implements Screen {
  time = 0;
  private backgroundColor = BLACK;
  private backgroundAuthor = NO_AUTHOR;
  private readonly polygons: PolygonLayer;
  private readonly sprites: SpriteLayer;

  /** `notify` is told once of each limit of the GPU that a frame goes over. */
  constructor(
    private readonly gpu: Gpu,
    notify?: (message: string) => void,
    private readonly blocks = new BlockLayer(),
  ) {
    const notifyOnce = onlyOnce(notify);
    this.polygons = new PolygonLayer(gpu, blocks, notifyOnce);
    this.sprites = new SpriteLayer(gpu, notifyOnce);
  }

  begin(): void {
    this.gpu.makeDeferredChanges = undefined;
    this.backgroundColor = BLACK;
    this.backgroundAuthor = NO_AUTHOR;
    this.blocks.clear();
    this.polygons.clear();
    this.sprites.clear();
  }

  commit(): void {
    this.gpu.authorship?.actFor(this.backgroundAuthor);
    this.gpu.setBackground(this.backgroundColor);
    this.polygons.commit();
    this.commitBlocksAndSprites(false);
  }

  get spritesLeft(): number {
    return this.sprites.registersLeft;
  }

  background(color: Color): void {
    this.backgroundColor = checkColor(color);
    this.backgroundAuthor = authorOn(this.gpu);
  }

  colorAt(column: number, row: number): Color {
    const color = this.blocks.colorAt(rounded('column', column), rounded('row', row));
    return color === TRANSPARENT ? this.backgroundColor : color;
  }

  block(column: number, row: number, color: Color): void {
    this.blocks.block(rounded('column', column), rounded('row', row), checkColor(color));
  }

  rect(column: number, row: number, width: number, height: number, color: Color): void {
    const left = rounded('column', column);
    const top = rounded('row', row);
    this.blocks.rect(left, top, rounded('width', width), rounded('height', height), checkColor(color));
  }

  outline(column: number, row: number, width: number, height: number, color: Color): void {
    const [across, down] = [rounded('width', width), rounded('height', height)];
    if (across < 1 || down < 1) return;
    this.rect(column, row, across, 1, color);
    this.rect(column, row + down - 1, across, 1, color);
    this.rect(column, row, 1, down, color);
    this.rect(column + across - 1, row, 1, down, color);
  }

  line(column1: number, row1: number, column2: number, row2: number, color: Color): void {
    const [x1, y1] = [rounded('column1', column1), rounded('row1', row1)];
    this.blocks.line(x1, y1, rounded('column2', column2), rounded('row2', row2), checkColor(color));
  }

  circle(
    column: number,
    row: number,
    radius: number,
    color: Color,
    options: CircleOptions = NO_OPTIONS,
  ): void {
    const [x, y] = [rounded('column', column), rounded('row', row)];
    this.blocks.circle(x, y, rounded('radius', radius), checkColor(color), options.filled ?? true);
  }

  panel(column: number, row: number, width: number, height: number, color: Color): void {
    const [x, y, across, down] = [column, row, width, height].map(
      (blocks) => Math.round(blocks) * BLOCK_SIZE,
    );
    const area = { x, y, width: across, height: down };
    this.sprites.removeTouching(area);
    this.polygons.turnIntoBlocks(area);
    this.rect(column, row, width, height, color);
  }

  picture(art: Art, column: number, row: number, options: ArtOptions = NO_OPTIONS): void {
    this.blocks.picture(
      this.orientedFrame(art, options).blocks,
      rounded('column', column),
      rounded('row', row),
    );
  }

  scroll(art: Art, area: Rect, axis: 'x' | 'y', offset: number, options: ArtOptions = NO_OPTIONS): void {
    rounded('offset', offset);
    this.blocks.scroll(this.orientedFrame(art, options).blocks, roundedRect(area), axis, offset);
  }

  text(
    text: string | number,
    column: number,
    row: number,
    color: Color,
    style: TextStyle = NO_OPTIONS,
  ): void {
    this.blocks.text(String(text), rounded('column', column), rounded('row', row), checkColor(color), style);
  }

  sprite(art: Art, x: number, y: number, options: SpriteOptions = NO_OPTIONS): void {
    const clip = options.clip && roundedRect(options.clip);
    const frame = this.orientedFrame(art, options);
    this.sprites.add(art, frame, rounded('x', x), rounded('y', y), priorityOf(options), clip);
  }

  preload(art: Art, transform: Transform = NO_OPTIONS): void {
    for (const frame of art.frames) this.sprites.preload(orientedFrameOf(art, frame, transform));
  }

  label(
    text: string | number,
    x: number,
    y: number,
    color: Color,
    style: TextStyle & PriorityOption = NO_OPTIONS,
  ): void {
    const { art, dx, dy } = labelOf(String(text), checkColor(color), style);
    this.sprite(art, x + dx, y + dy, { priority: style.priority });
  }

  square(x: number, y: number, width: number, color: Color, options: PriorityOption = NO_OPTIONS): void {
    this.polygon('square', x, y, width, color, priorityOf(options));
  }

  triangle(x: number, y: number, width: number, color: Color, options: PriorityOption = NO_OPTIONS): void {
    this.polygon('triangle', x, y, width, color, priorityOf(options));
  }

  /** Sprites come last, because they get the instructions that blocks leave, and can add blocks of their own. */
  private commitBlocksAndSprites(isUnlimited: boolean): void {
    const { gpu } = this;
    this.blocks.commit(gpu);
    const isComplete = this.sprites.commit(isUnlimited) || isUnlimited;
    gpu.authorship?.actFor();
    gpu.makeDeferredChanges = isComplete ? undefined : this.completeSprites;
  }

  private readonly completeSprites = (): void => this.commitBlocksAndSprites(true);

  private orientedFrame(art: Art, options: ArtOptions): OrientedFrame {
    return orientedFrameOf(art, frameAt(art, options, this.time), options);
  }

  private polygon(
    shape: PolygonShape['shape'],
    x: number,
    y: number,
    width: number,
    color: Color,
    priority: number,
  ): void {
    checkRange('width', rounded('width', width), 0, 2 * polygonHalfWidth(POLYGON_MAX_SIZE));
    // A transparent polygon would cut a hole in those behind it.
    if (width === 0 || checkColor(color) === TRANSPARENT) return;
    const size = Math.max(1, Math.round(width / 10) - 1);
    this.polygons.add({
      shape,
      x: rounded('x', x),
      y: rounded('y', y),
      size,
      color,
      priority,
      author: authorOn(this.gpu),
    });
  }
}
