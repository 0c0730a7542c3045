import { VirtualClock } from '../../emulator/virtual-clock.js';
import { cycleAt, msOf, ZERO_CYCLES } from './cycles.js';

/** The time that both cores have reached. Devices and system calls see this one. */
export class Timeline {
  /** In cycles. */
  now = ZERO_CYCLES;
  /** The kernel's own alarms. Unlike the board's, they never ring in the middle of an instruction. */
  readonly alarms = new VirtualClock();
  /** The board's clock does not pass this time. */
  endMs: number;

  constructor(readonly board: VirtualClock) {
    this.now = cycleAt(board.time);
    this.endMs = board.time;
  }

  get ms(): number {
    return msOf(this.now);
  }

  /** The time never goes back. */
  advanceTo(cycle: number): void {
    if (cycle <= this.now) return;
    this.now = cycle;
    this.board.advanceTo(Math.min(msOf(cycle), this.endMs));
  }
}
