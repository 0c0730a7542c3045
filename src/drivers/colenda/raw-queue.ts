import type { Author } from './authorship.js';
import { InstructionList } from './instruction-list.js';
import { stallsGpu } from './instructions.js';

/** Enqueued instructions, which are sent exactly as they are, and the places where their frames end. */
export class RawQueue {
  private readonly instructions = new InstructionList();
  /** The index of the first instruction not yet delivered. */
  private next = 0;
  /** For each frame end, the number of instructions before it. */
  private frameEnds: number[] = [];
  private nextFrameEnd = 0;
  /** By instruction. It stays empty unless authors are given. */
  private readonly authors: Author[] = [];
  /** The planned instructions whose push has not been seen yet. */
  private nextPush = 0;
  private endOfPlan = 0;

  get pending(): number {
    return this.instructions.length - this.next;
  }

  get pendingFrames(): number {
    return this.frameEnds.length - this.nextFrameEnd;
  }

  get isEmpty(): boolean {
    return this.pending === 0 && this.pendingFrames === 0;
  }

  /** DATA_A of every instruction not yet delivered. */
  get unsent(): Uint32Array {
    return this.instructions.dataA.subarray(this.next, this.instructions.length);
  }

  add(dataA: number, dataB: number, author?: Author): void {
    if (author !== undefined) this.authors[this.instructions.length] = author;
    this.instructions.add(dataA, dataB);
  }

  endFrame(): void {
    this.frameEnds.push(this.instructions.length);
  }

  /** Lists the rest of the current frame. It stops at `limit`, and after an instruction that stalls the GPU. */
  plan(list: InstructionList, limit: number): void {
    const { dataA, dataB } = this.instructions;
    const end = Math.min(this.endOfFrame, this.next + limit);
    this.nextPush = this.next;
    this.endOfPlan = end;
    for (let index = this.next; index < end; index++) {
      list.add(dataA[index], dataB[index]);
      if (stallsGpu(dataA[index])) return;
    }
  }

  /** The planned instructions are pushed in order, with the driver's own between them. */
  authorOfPush(dataA: number, dataB: number): Author | undefined {
    const { instructions } = this;
    for (let index = this.nextPush; index < this.endOfPlan; index++) {
      if (instructions.dataA[index] !== dataA >>> 0 || instructions.dataB[index] !== dataB >>> 0) continue;
      this.nextPush = index + 1;
      return this.authors[index];
    }
    return undefined;
  }

  /** Removes the first `count` instructions. Returns whether they completed the current frame. */
  markDelivered(count: number): boolean {
    this.next += count;
    this.endOfPlan = 0;
    const isComplete = this.next >= this.endOfFrame;
    if (isComplete && this.pendingFrames > 0) this.nextFrameEnd++;
    this.freeDelivered();
    return isComplete;
  }

  /** Moves what is left to the front, once it is less than what was delivered. Memory and time then stay linear. */
  private freeDelivered(): void {
    const { next, nextFrameEnd } = this;
    if (next + nextFrameEnd <= this.pending + this.pendingFrames) return;
    this.instructions.removeFirst(next);
    this.authors.splice(0, next);
    this.frameEnds = this.frameEnds.slice(nextFrameEnd).map((end) => end - next);
    this.next = 0;
    this.nextFrameEnd = 0;
  }

  private get endOfFrame(): number {
    return this.frameEnds[this.nextFrameEnd] ?? this.instructions.length;
  }
}
