import { type Burst, CHECKED_BATCH } from './burst.js';
import type { Timing } from './calibration.js';
import type { InstructionList } from './instruction-list.js';
import { ACCESSES_PER_PUSH } from './port.js';
import type { TimedPort } from './timed-port.js';

/** Streamed batches shrink towards the deadline, so they average this many instructions. */
const TYPICAL_BATCH = 160;

/** What a list is expected to cost in one blanking interval, in milliseconds. */
export class Budget {
  /** The fillers before the list. */
  readonly entryMs: number;
  /** What is kept for the fillers after it. Those that miss blanking only take room in the FIFO. */
  readonly proofMs: number;
  /** The list itself, with a read of WRFULL before each instruction. */
  readonly checkedMs: number;
  /** What is left of blanking when it is sent that way. */
  readonly spareMs: number;
  /** Whether it fits only as a stream, which has to start at the edge. */
  readonly needsStream: boolean;
  /** Whether even a stream is too slow, unless the head of the list waits in the FIFO. */
  readonly needsPreload: boolean;
  /** How long after the edge it is still worth starting. */
  readonly latestStartMs: number;

  constructor(port: TimedPort, list: InstructionList, { lag }: Burst, timing: Timing) {
    const { accessMs, clockMs, pushMs } = port;
    const { blankingMs, instructionMs, keepsUp } = timing;
    const { length } = list;
    const busMs = (length * ACCESSES_PER_PUSH + list.payloadChanges) * accessMs;
    const lapsMs = (batch: number): number => Math.ceil(length / batch) * (clockMs + accessMs);
    const checkedMs = busMs + length * accessMs + lapsMs(CHECKED_BATCH);

    this.checkedMs = keepsUp ? checkedMs : Math.max(checkedMs, length * instructionMs);
    this.entryMs = (lag + 1) * (keepsUp ? pushMs : instructionMs) + 2 * clockMs;
    // An edge that falls while the clock is being read is seen that much late, here and when blanking was timed.
    this.proofMs = keepsUp
      ? Math.max(4 * pushMs + 3 * clockMs, Math.min(lag * pushMs, blankingMs / 4))
      : Math.min((1.5 * lag + 4) * instructionMs, blankingMs / 2);
    const fastestMs = keepsUp ? busMs + lapsMs(TYPICAL_BATCH) : this.checkedMs;
    const roomMs = blankingMs - this.entryMs - this.proofMs;
    const mayFit = fastestMs <= blankingMs + lag * pushMs;
    this.spareMs = roomMs - this.checkedMs;
    this.needsStream = keepsUp && mayFit && this.spareMs < 0;
    this.needsPreload = keepsUp && fastestMs > roomMs;

    // A list that may fit must start in time to appear whole. One that cannot takes what it can get.
    if (this.spareMs >= 0) this.latestStartMs = this.spareMs;
    else this.latestStartMs = mayFit ? -this.entryMs : blankingMs / 2;
  }
}
