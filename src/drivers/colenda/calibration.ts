import { FIFO_DEPTH, FRAME_MS } from './geometry.js';
import { CLOSED_MS, type TimedPort } from './timed-port.js';

/** The timing of a GPU that takes instructions during blanking only. */
export interface Timing {
  /** A moment at which blanking began. */
  readonly edge: number;
  readonly frameMs: number;
  readonly blankingMs: number;
  /** Whether the GPU took instructions as fast as the bus could bring them. */
  readonly keepsUp: boolean;
  /** The time for each instruction, of the bus or of the GPU, whichever is slower. */
  readonly instructionMs: number;
}

export interface Calibration {
  /** Never less than the true depth, unless the FIFO never stayed full. */
  readonly fifoDepth: number;
  /** False when the FIFO never stays full: a GPU that is always ready, or a plain file. */
  readonly gated: boolean;
  /** Missing when there is no gate, or when pre-emption spoilt every attempt to time it. */
  readonly timing?: Timing;
}

/** The most instructions pushed between two readings of the clock, here and when streaming. */
export const MAX_BATCH = 256;
/** Long batches show whether the GPU keeps up, and then short ones show exactly when it stops. */
const SMALL_BATCH = 32;
/** Waking this long before an expected edge allows for a coarse timer. */
export const WAKE_EARLY_MS = 3;
/** How much pre-emption each attempt overlooks. It can only make blanking seem shorter than it is. */
const TOLERANCES_MS = [0.02, 0.02, 0.06, 0.06, 0.2, 0.2];
/** A longer interruption may have hidden a whole picture. */
const LONG_STALL_MS = 1;
/** No blanking interval lasts this long, or has room for this many pushes. */
const NO_GATE_MS = 1.2 * FRAME_MS;
const NO_GATE_PUSHES = 500_000;
const MAX_FIFO_DEPTH = 4096;

/** What pushing fillers showed, up to the moment when the FIFO stayed full. */
interface Flood {
  readonly fullAt: number;
  readonly pushes: number;
  readonly pushMs: number;
  readonly keepsUp: boolean;
  /** How much later than `fullAt` the FIFO may really have filled, because of pre-emption. */
  readonly doubtMs: number;
}

/** Measures the GPU through WRFULL alone, with instructions that change nothing. It usually takes two frames. */
export async function calibrate(port: TimedPort): Promise<Calibration> {
  port.measureAccess();
  let fifoDepth = MAX_FIFO_DEPTH;
  let lastCount = 0;
  for (const [attempt, toleranceMs] of TOLERANCES_MS.entries()) {
    if (!flood(port)) return { fifoDepth: FIFO_DEPTH, gated: false };
    const first = timeEdge(port, toleranceMs);
    const blanking = flood(port);
    if (!blanking) continue;

    // The FIFO is full, so no edge can pass unnoticed. Every other attempt allows for a much shorter frame.
    const usable = first !== undefined && blanking.doubtMs <= toleranceMs;
    if (usable && attempt % 2 === 0) await port.sleepUntil(first + FRAME_MS - WAKE_EARLY_MS);
    const edge = timeEdge(port, toleranceMs);

    // This blanking interval empties the FIFO, and after it the pushes that fit can be counted.
    const openMs = usable ? blanking.fullAt - first : WAKE_EARLY_MS;
    await port.sleepUntil(port.time + openMs + CLOSED_MS);
    const count = blanking.keepsUp ? port.fill(MAX_FIFO_DEPTH) : await countSlowFifo(port);
    fifoDepth = Math.min(fifoDepth, count);
    if (!usable || edge === undefined) continue;

    // A count that ran into the next blanking interval is too high.
    const frameMs = edge - first;
    if (count > FIFO_DEPTH && blanking.keepsUp && port.restart() > edge + frameMs && count !== lastCount) {
      lastCount = count;
      continue;
    }
    const { keepsUp, pushes, pushMs } = blanking;
    const fillMs = fifoDepth * pushMs + Math.floor(fifoDepth / SMALL_BATCH) * port.clockMs;
    const blankingMs = Math.max(pushMs, openMs - (keepsUp ? fillMs : 0));
    const instructionMs = keepsUp ? pushMs : Math.max(pushMs, blankingMs / pushes);
    return { fifoDepth, gated: true, timing: { edge, frameMs, blankingMs, keepsUp, instructionMs } };
  }
  return { fifoDepth: fifoDepth < MAX_FIFO_DEPTH ? fifoDepth : FIFO_DEPTH, gated: true };
}

/** A slow GPU may need many frames to empty its FIFO, so the wait doubles until no more fits than before. */
async function countSlowFifo(port: TimedPort): Promise<number> {
  let count = port.fill(MAX_FIFO_DEPTH);
  for (let frames = 3; ; frames *= 2) {
    await port.clock.sleepUntil(port.restart() + frames * FRAME_MS);
    const next = port.fill(MAX_FIFO_DEPTH);
    if (next <= count) return count;
    count = next;
  }
}

/** Waits, with the FIFO full, for blanking. Returns when it began, unless pre-emption hid the moment. */
function timeEdge(port: TimedPort, toleranceMs: number): number | undefined {
  port.restart();
  port.waitForBlanking();
  return port.time - port.fullAt <= port.fallSpanMs + toleranceMs ? port.fellAt : undefined;
}

/** Pushes fillers at the pace of a stream until the FIFO stays full. Returns nothing if it never does. */
function flood(port: TimedPort): Flood | undefined {
  let pushes = 0;
  let keepsUp = true;
  let doubtMs = 0;
  let stalledLong = false;
  for (let busyMs = 0; busyMs < NO_GATE_MS && pushes < NO_GATE_PUSHES; ) {
    const start = port.time;
    const batch = pushes < 2 * MAX_BATCH ? MAX_BATCH : SMALL_BATCH;
    const count = port.fill(batch);
    const full = count < batch || port.isFull();
    const end = port.lap();
    const { pushMs } = port;
    const stallMs = Math.max(0, end - start - port.clockMs - (count + 1) * pushMs);
    pushes += count;
    stalledLong ||= stallMs > LONG_STALL_MS;
    if (full && (!port.waitForRoom(CLOSED_MS) || port.time - end > CLOSED_MS + port.fallSpanMs)) {
      // A stall in the batch before counts too, if blanking may have ended during that batch.
      doubtMs = stalledLong ? Number.POSITIVE_INFINITY : stallMs + (count <= FIFO_DEPTH ? doubtMs : 0);
      return { fullAt: start + count * pushMs, pushes, pushMs, keepsUp, doubtMs };
    }
    if (full) keepsUp = false;
    doubtMs = stallMs;
    busyMs += port.time - start - stallMs;
  }
  return undefined;
}
