import { SPRITE_PIXELS, SPRITE_REGISTERS, SPRITE_SIZE } from '../../drivers/colenda/geometry.js';
import type { Gpu } from '../../drivers/colenda/gpu.js';
import { Backing } from './backing.js';
import { type Figure, findPrevious, findPreviousParts, type Part } from './figure.js';
import type { OrientedFrame } from './oriented-frame.js';
import { hidesAny, Overlaps } from './overlaps.js';
import { type Budget, SpriteLoader } from './sprite-loader.js';
import { SpriteMemory } from './sprite-memory.js';
import { SpritePainter } from './sprite-painter.js';
import { fitInSlots, SpriteSlots } from './sprite-slots.js';

/** One whole picture and the row below it. Sprites get this many instructions even on the slowest bus. */
const ONE_PICTURE = SPRITE_PIXELS + SPRITE_SIZE;
/** Overlaps get this many instructions even when blocks must then wait for the next frame. */
const MIN_FOR_PATCHES = 200;
/** Preloading stops when a frame is this full. */
const SHARE_FOR_PRELOADING = 0.85;
/** Repacking sends every picture again, so it waits this long for a slot to become free. */
const FRAMES_BEFORE_REPACKING = 15;

/**
 * Turns the figures of a frame into sprite registers and slots, with no more instructions than one frame can send.
 * What does not fit is done in later frames, so the monitor always shows what this class expects.
 *
 * Read these files in this order:
 * 1. figure.ts: a figure, its parts, and how it is matched with the last frame.
 * 2. sprite-slots.ts and sprite-loader.ts: which slot each part shows, and when a new picture is sent.
 * 3. overlaps.ts: the order of overlapping figures, and what must be painted into each.
 * 4. sprite-painter.ts and sprite-memory.ts: painting that, the worst pixels first.
 * 5. backing.ts: blocks behind the holes that are left.
 */
export class SpriteRenderer {
  private readonly slots = new SpriteSlots();
  private readonly overlaps = new Overlaps();
  private readonly memory: SpriteMemory;
  private readonly loader: SpriteLoader;
  private readonly painter: SpritePainter;
  private readonly backing: Backing;
  /** The figures that get registers, and their parts. */
  private figures: Figure[] = [];
  private readonly parts: Part[] = [];
  private readonly unreadyParts: Part[] = [];
  private lastFigures: Figure[] = [];
  private registersInUse = SPRITE_REGISTERS;
  private framesWithoutSlot = 0;
  /** The pixels that the last frame with overlaps had to change on the screen. */
  private patchCost = 0;
  /** The instructions that this frame has for pixels: if blocks wait for the next frame, and if they do not. */
  private room = 0;
  private roomAfterBlocks = 0;

  constructor(private readonly gpu: Gpu) {
    this.memory = new SpriteMemory(gpu);
    this.loader = new SpriteLoader(this.slots, this.memory);
    this.painter = new SpritePainter(this.slots, this.memory);
    this.backing = new Backing(gpu, this.memory);
  }

  startFrame(): void {
    [this.figures, this.lastFigures] = [this.lastFigures, this.figures];
  }

  /** Takes the figures that are to be sprites. Returns whether the GPU has registers and slots for them all. */
  take(drawn: readonly Figure[]): boolean {
    const { figures } = this;
    let count = 0;
    for (const figure of drawn) {
      figure.previous = undefined;
      figure.depth = -1;
      if (figure.state === 'sprites' && figure.parts.length > 0) figures[count++] = figure;
    }
    if (figures.length !== count) figures.length = count;
    return this.listParts(figures);
  }

  /** Returns whether nothing is left for later frames. */
  render(toPreload: readonly OrientedFrame[], isUnlimited: boolean): boolean {
    const { gpu, memory, parts } = this;
    const capacity = isUnlimited ? Number.POSITIVE_INFINITY : gpu.instructionsPerFrame;
    const pending = gpu.pending + parts.length;
    this.room = Math.max(ONE_PICTURE, capacity - SPRITE_REGISTERS) - gpu.pendingPixels;
    this.roomAfterBlocks = Math.min(this.room, capacity - pending);
    const spare = Math.max(ONE_PICTURE, capacity * SHARE_FOR_PRELOADING) - pending;
    memory.written = 0;

    const overlapping = hidesAny(this.figures);
    let isComplete = true;
    if (!overlapping && this.loader.useExactSlots(parts)) {
      this.framesWithoutSlot = 0;
      for (const part of parts) this.painter.clearRowBelow(part);
      this.setRegisters();
    } else {
      isComplete = this.renderChanges(overlapping, spare, isUnlimited);
    }
    if (isUnlimited) return isComplete;
    this.loader.preload(toPreload, spare);
    this.loader.reloadDisplaced(spare);
    return isComplete;
  }

  private renderChanges(overlapping: boolean, spare: number, isUnlimited: boolean): boolean {
    const { figures, overlaps, loader, room } = this;
    findPrevious(figures, this.lastFigures);
    const hasOldFrames = !isUnlimited && this.keepFramesThatAreLoading();
    for (const figure of figures) findPreviousParts(figure);
    const patchCost = overlapping ? this.patchCost + MIN_FOR_PATCHES : 0;
    this.assignSlots(
      { room: Math.max(ONE_PICTURE, room - Math.min(patchCost, MIN_FOR_PATCHES)), spare: spare - patchCost },
      isUnlimited,
    );
    const reserved = Math.min(patchCost + loader.inPlaceCost, Math.max(0, room - ONE_PICTURE));

    const isLoaded = this.load(loader.loadCost + loader.inPlaceCost <= room ? room : room - reserved);
    const shown = figures.filter(({ state, parts }) => state === 'sprites' && parts.length > 0);
    overlaps.arrange(shown, this.roomAfterBlocks - this.memory.written - loader.inPlaceCost);
    this.listParts(shown);
    const isPainted = this.paint();
    this.setRegisters();
    this.backing.draw(overlaps.patches, this.parts, this.unreadyParts.splice(0));
    // Figures that are still loading get whatever the frame has left.
    for (const figure of figures) if (figure.state === 'loading') loader.load(figure, room);
    return isLoaded && isPainted && !hasOldFrames && !this.parts.some(({ isOutOfDate }) => isOutOfDate);
  }

  /** A large animation could change faster than it loads, and never appear. So it stands still until it is whole. */
  private keepFramesThatAreLoading(): boolean {
    let hasKept = false;
    for (const figure of this.figures) {
      const { previous, frame } = figure;
      if (previous?.state !== 'loading' || previous.art !== figure.art || previous.frame === frame) continue;
      figure.cut(previous.frame);
      if (this.listParts(this.figures)) {
        figure.frame = previous.frame;
        hasKept = true;
      } else {
        figure.cut(frame);
        this.listParts(this.figures);
      }
    }
    return hasKept;
  }

  private assignSlots(budget: Budget, isUnlimited: boolean): void {
    const { loader, parts } = this;
    const hasAll = loader.assignSlots(parts, budget, this.framesWithoutSlot === 0);
    this.framesWithoutSlot = hasAll ? 0 : this.framesWithoutSlot + 1;
    if (hasAll || (this.framesWithoutSlot < FRAMES_BEFORE_REPACKING && !isUnlimited)) return;
    this.slots.repack(parts);
    loader.assignSlots(parts, budget, false);
    this.framesWithoutSlot = 0;
  }

  /**
   * Sends new pictures: the most urgent and the smallest first. A new figure appears only when it is whole.
   * Returns whether every part shows its own picture.
   */
  private load(limit: number): boolean {
    const waiting = this.figures.filter(({ parts }) => !parts.every(isReady));
    waiting.sort((a, b) => urgencyOf(b) - urgencyOf(a) || a.parts.length - b.parts.length);
    let isLoaded = true;
    for (const figure of waiting) {
      const isWhole = this.loader.load(figure, limit);
      if (figure.parts.every(isReady)) continue;
      isLoaded = false;
      if (isWhole || figure.wasVisible) this.replaceUnreadyParts(figure);
      else figure.state = 'loading';
    }
    return isLoaded;
  }

  /** A visible figure must not vanish. A part that is not ready shows its last picture, or else blocks. */
  private replaceUnreadyParts(figure: Figure): void {
    let kept = 0;
    for (const part of figure.parts) {
      if (isReady(part) || this.loader.showPreviousPicture(part)) figure.parts[kept++] = part;
      else this.unreadyParts.push(part);
    }
    figure.parts.length = kept;
  }

  /** Returns whether every change fitted in this frame. */
  private paint(): boolean {
    const { memory, painter, room } = this;
    const { patches } = this.overlaps;
    const needed = memory.written + this.loader.inPlaceCost + MIN_FOR_PATCHES;
    const limit = Math.min(room, Math.max(this.roomAfterBlocks, needed));
    const copyLimit = Math.min(
      room,
      Math.max(limit - Math.min(this.patchCost, MIN_FOR_PATCHES), ONE_PICTURE),
    );
    const isCopied =
      this.framesWithoutSlot > 0 ||
      painter.makeCopies(patches, copyLimit, limit - this.patchCost - MIN_FOR_PATCHES);
    for (const patch of patches) painter.requestPatch(patch);
    for (const part of this.parts) painter.clearRowBelow(part);
    for (const part of this.parts) painter.requestPicture(part);
    this.patchCost = memory.requested;
    // An animation that is overwritten in every frame would otherwise never leave instructions for this.
    if (this.patchCost > limit) this.loader.reloadDisplaced(Math.min(limit, MIN_FOR_PATCHES));
    return memory.writeWorst(limit) === 0 && isCopied;
  }

  /** Makes `parts` the parts of these figures. Returns whether the GPU has room for them. */
  private listParts(figures: readonly Figure[]): boolean {
    const { parts } = this;
    let count = 0;
    for (const figure of figures) for (const part of figure.parts) parts[count++] = part;
    if (parts.length !== count) parts.length = count;
    return count <= SPRITE_REGISTERS && fitInSlots(parts);
  }

  /** Register 1 is in front, so the first part takes the last register. */
  private setRegisters(): void {
    const { gpu, parts } = this;
    for (let n = 0; n < parts.length; n++) {
      const { x, y, slot, author } = parts[n];
      gpu.authorship?.actFor(author);
      gpu.setSprite(SPRITE_REGISTERS - n, { x, y, slot: slot?.index ?? 0 });
    }
    gpu.authorship?.actFor();
    for (let n = parts.length; n < this.registersInUse; n++) gpu.hideSprite(SPRITE_REGISTERS - n);
    this.registersInUse = parts.length;
  }
}

const isReady = ({ slot }: Part): boolean => slot !== undefined && slot.state !== 'loading';

/** A small new figure is often a shot, which must appear at once. A visible one can show its last picture. */
const urgencyOf = ({ wasVisible, parts }: Figure): number => (wasVisible ? 1 : parts.length === 1 ? 2 : 0);
