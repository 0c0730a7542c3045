import { authorOn } from '../../drivers/colenda/authorship.js';
import { SPRITE_REGISTERS } from '../../drivers/colenda/geometry.js';
import type { Gpu } from '../../drivers/colenda/gpu.js';
import type { Art } from '../art.js';
import type { Rect } from '../geometry.js';
import { Figure, type Part } from './figure.js';
import type { OrientedFrame } from './oriented-frame.js';
import { SpriteRenderer } from './sprite-renderer.js';
import { fitInSlots } from './sprite-slots.js';

const REMEDY = 'so the least important are shown in blocks. To choose which, give screen.sprite a priority.';
const OUT_OF_REGISTERS = `A frame has more sprites than the GPU's 31, of 20 x 20 pixels each, ${REMEDY}`;
const OUT_OF_SLOTS = `A frame has more different pictures than the GPU's 40 sprite slots can hold, ${REMEDY}`;

/** Collects the sprites of one frame, back to front, and decides which of them the GPU has room for. */
export class SpriteLayer {
  private readonly figures: Figure[] = [];
  private count = 0;
  /** Two sets of figures are used in turn, because a frame is compared with the one before. */
  private pool: Figure[] = [];
  private otherPool: Figure[] = [];
  private readonly toPreload: OrientedFrame[] = [];
  private partCount = 0;
  private readonly renderer: SpriteRenderer;

  constructor(
    private readonly gpu: Gpu,
    private readonly notify: (message: string) => void,
  ) {
    this.renderer = new SpriteRenderer(gpu);
  }

  get registersLeft(): number {
    return Math.max(0, SPRITE_REGISTERS - this.partCount);
  }

  clear(): void {
    [this.pool, this.otherPool] = [this.otherPool, this.pool];
    this.count = this.partCount = 0;
    if (this.toPreload.length > 0) this.toPreload.length = 0;
    this.renderer.startFrame();
  }

  preload(frame: OrientedFrame): void {
    this.toPreload.push(frame);
  }

  add(art: Art, frame: OrientedFrame, x: number, y: number, priority: number, clip?: Rect): void {
    this.pool[this.count] ??= new Figure();
    const figure = this.pool[this.count];
    figure.art = art;
    figure.frame = frame;
    figure.x = x;
    figure.y = y;
    figure.priority = priority;
    figure.author = authorOn(this.gpu);
    figure.clip = clip;
    if (figure.panels.length > 0) figure.panels.length = 0;
    figure.cut(frame);
    if (figure.parts.length === 0) return;
    // The rest of it will probably move onto the screen soon.
    if (figure.isPartlyOutside) this.preload(frame);
    this.partCount += figure.parts.length;
    this.figures[this.count++] = figure;
  }

  removeTouching(panel: Rect): void {
    const drawn = this.figures.slice(0, this.count);
    this.partCount = 0;
    for (const figure of drawn) {
      figure.panels.push(panel);
      figure.cut(figure.frame);
      this.partCount += figure.parts.length;
    }
  }

  /** Returns whether the picture is complete. With `isUnlimited` it always is, however many frames that takes. */
  commit(isUnlimited: boolean): boolean {
    const { figures, renderer } = this;
    if (figures.length !== this.count) figures.length = this.count;
    for (const figure of figures) {
      if (isUnlimited) figure.cut(figure.frame);
      figure.state = 'sprites';
    }
    if (!renderer.take(figures)) {
      this.showLeastImportantInBlocks();
      renderer.take(figures);
    }
    return renderer.render(this.toPreload, isUnlimited);
  }

  /** Among equal priorities, the figures drawn first become blocks, because blocks are behind sprites. */
  private showLeastImportantInBlocks(): void {
    let parts: Part[] = [];
    for (const figure of this.figures.toReversed().sort((a, b) => b.priority - a.priority)) {
      const hasRegisters = parts.length + figure.parts.length <= SPRITE_REGISTERS;
      const withFigure = hasRegisters ? parts.concat(figure.parts) : parts;
      if (hasRegisters && fitInSlots(withFigure)) {
        parts = withFigure;
      } else {
        figure.state = 'blocks';
        this.notify(hasRegisters ? OUT_OF_SLOTS : OUT_OF_REGISTERS);
      }
    }
    for (const figure of this.figures) if (figure.state === 'blocks') figure.drawInBlocks(this.gpu);
  }
}
