import type { IdleLoop } from '../../cpu/index.js';
import type { AddressSpace } from '../../emulator/address-space.js';
import { cycleAt, microseconds, NEVER, ZERO_CYCLES } from './cycles.js';

/** An access that leaves its register as it was: a read without side effects, or a write of the same value. */
export interface Poll {
  readonly address: number;
  /** All 32 bits of the register. */
  readonly value: number;
  /** In cycles. In a `Spin`, from the start of a round. */
  readonly time: number;
}

/** A loop that changes nothing, such as `while (*wrfull);`. Its rounds are counted, and not run. */
export class Spin {
  /** The next cycle at which a polled register may change by itself, or else `endsAt`. */
  checkAt: number = NEVER;

  /** @param endsAt The cycle at which the thread must go back to executing it, even if nothing has changed. */
  constructor(
    readonly loop: IdleLoop,
    readonly polls: readonly Poll[],
    readonly endsAt: number,
  ) {}

  /** The first poll that would now get another answer, if there is one. Otherwise it updates `checkAt`. */
  changedPoll(bus: AddressSpace, now: number): Poll | undefined {
    this.checkAt = Math.max(now + 1, this.endsAt);
    for (const poll of this.polls) {
      const changesAt = bus.nextChange(poll.address);
      if (changesAt === undefined || bus.peek(poll.address) !== poll.value) return poll;
      this.checkAt = Math.min(this.checkAt, Math.max(now + 1, cycleAt(changesAt)));
    }
    return undefined;
  }

  /** Whether it polls the device that `address` belongs to. */
  pollsNear(address: number): boolean {
    for (const poll of this.polls) if (poll.address >>> 12 === address >>> 12) return true;
    return false;
  }
}

const FIRST_GAP = microseconds(80);
const LONGEST_GAP = microseconds(40_000);
/** In cycles. Device accesses take many of them, and little of the host's time. */
const SHORTEST_SEARCH = { computing: 1500, polling: 6000 } as const;

/** When to look for a spin in one thread. Looking is slow, so it happens less often each time that it fails. */
export class SpinSearch {
  /** In cycles of the thread's own running time. */
  dueAt = ZERO_CYCLES;
  /** The thread's last device access if that was a read, and how many times in a row it was repeated. */
  lastAddress = 0;
  lastValue = 0;
  repeats = 0;
  private gap = FIRST_GAP;

  constructor() {
    this.restart(0);
  }

  /** A longer search finds longer loops. This keeps it to a few percent of the host's time. */
  get budget(): number {
    return SHORTEST_SEARCH[this.lastAddress === 0 ? 'computing' : 'polling'] + Math.floor(this.gap / 4096);
  }

  /** The search starts at the end of the current block, so that its first state is one that comes round again. */
  hurry(threadCycles: number): void {
    this.dueAt = threadCycles + 1;
  }

  /** After a spin or a sleep, the thread does something new. */
  restart(threadCycles: number): void {
    this.gap = FIRST_GAP;
    this.dueAt = threadCycles + this.gap;
  }

  postpone(threadCycles: number): void {
    this.gap = Math.min(4 * this.gap, LONGEST_GAP);
    this.dueAt = threadCycles + this.gap;
  }
}
