import { MAX_BATCH } from './calibration.js';
import type { InstructionList } from './instruction-list.js';
import { stallsGpu } from './instructions.js';
import { ACCESSES_PER_PUSH } from './port.js';
import { CLOSED_MS, type TimedPort } from './timed-port.js';

/** An instruction that leaves the FIFO this close to the end of blanking is lost. */
const LOSS_WINDOW_MS = 0.00004;
/** With DATA_B and WRFULL. */
const MAX_ACCESSES_PER_PUSH = ACCESSES_PER_PUSH + 2;
export const CHECKED_BATCH = 64;
/** A batch takes this share of the time left, in case the bus slows down, until little is left. */
const BATCH_SHARE = 0.85;
const LAST_BATCH_ACCESSES = 150;

/**
 * One attempt to push a list, and the proof of how much of it arrived.
 *
 * When WRFULL reads 0 the FIFO holds less than its depth, so all but the last `lag` pushes have left it, and
 * another left after each of them. Unless a whole picture went by meanwhile, which the clock rules out, they were
 * neither dropped nor caught by the end of blanking. Fillers after the list extend that proof to all of it.
 */
export class Burst {
  pushed = 0;
  delivered = 0;
  /** When the FIFO was found to stay full. */
  closedAt = Number.POSITIVE_INFINITY;
  /** Whether the FIFO was full for a moment, which means that the GPU is slower than the bus. */
  backedUp = false;
  /** The fillers that prove a list. */
  readonly lag: number;
  /** An instruction that stalls the GPU would stall the proof too, so it goes after the fillers. */
  private readonly end: number;

  constructor(
    private readonly port: TimedPort,
    private readonly list: InstructionList,
    private readonly fifoDepth: number,
  ) {
    this.lag = fifoDepth + Math.ceil(LOSS_WINDOW_MS / port.pushMs);
    this.end = list.length > 0 && stallsGpu(list.dataA[list.length - 1]) ? list.length - 1 : list.length;
  }

  /** Tries to fill the FIFO, with the head of the list if `preload`. Returns false if the GPU is draining it. */
  prime(preload: boolean): boolean {
    const { port, fifoDepth } = this;
    if (preload) this.pushed = port.pushUntilFull(this.list, 0, Math.min(this.end, fifoDepth));
    const count = this.pushed + port.fill(this.lag - this.pushed);
    const full = count < this.lag || port.isFull();
    port.lap();
    // More went in than fit, so blanking has just ended and may have caught one of them.
    if (full && count > fifoDepth && this.pushed > 0) this.closedAt = port.time;
    return full;
  }

  /** Pushes the list until `deadline`, and then the fillers. Nothing that is seen after `horizon` is proof. */
  run(streams: boolean, deadline: number, horizon: number): void {
    const { port, list, lag, end } = this;
    let fillers = 0;
    while (this.closedAt > port.time) {
      const hasTime = this.pushed === 0 || port.time + port.pushMs < deadline;
      const pushesList = fillers === 0 && this.pushed < end && hasTime;
      if (pushesList) this.pushBatch(streams, deadline);
      const wanted = pushesList ? 0 : lag - fillers;
      const added = port.fill(wanted);
      fillers += added;
      const full = added < wanted || port.isFull();
      const now = port.lap();
      if (now > horizon) return;

      // With a read before each push, WRFULL was still 0 before the last one.
      const proven = this.pushed + fillers - lag - (full ? 1 : 0);
      if (!(full && streams)) this.delivered = Math.max(this.delivered, proven);
      if (!full && fillers === lag) break;
      if (!full) continue;
      if (port.waitForRoom(CLOSED_MS) && port.time <= horizon) this.backedUp = true;
      else this.closedAt = now;
      if (streams) return;
    }
    if (this.delivered === end) this.pushed = this.delivered = port.pushUntilFull(list, end, list.length);
  }

  private pushBatch(streams: boolean, deadline: number): void {
    const { port, list, pushed, end } = this;
    const left = Math.max(1, (deadline - port.time) / port.latestAccessMs);
    const accesses = left > LAST_BATCH_ACCESSES ? left * BATCH_SHARE : left;
    if (streams) {
      this.pushed = port.stream(list, pushed, end, Math.min(accesses, MAX_BATCH * ACCESSES_PER_PUSH));
    } else {
      const count = Math.min(CHECKED_BATCH, Math.ceil(accesses / MAX_ACCESSES_PER_PUSH));
      this.pushed = port.pushUntilFull(list, pushed, Math.min(end, pushed + count));
    }
  }
}
