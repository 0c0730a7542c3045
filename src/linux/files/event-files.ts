import { bytesOfWords } from '../../cpu/index.js';
import { fail } from '../errno.js';
import type { Timeline } from '../scheduler/timeline.js';
import { Sender, type SignalInfo } from '../signals/numbers.js';
import type { Clock } from '../time/clocks.js';
import { Timer } from '../time/timer.js';
import { viewOf } from '../user-memory.js';
import { OpenFile, OpenFlag, Ready } from './open-file.js';

const MAX_COUNT = 2n ** 64n - 2n;

/** A file with no name and no contents, which stands for events. */
class EventFile extends OpenFile {
  constructor(flags: number) {
    super({ mode: 0o600 }, OpenFlag.readWrite | (flags & OpenFlag.nonBlocking));
  }
}

/** An `eventfd`: a number that writes add to, and that a read takes. */
export class CounterFile extends EventFile {
  private updates = 0;

  constructor(
    flags: number,
    private readonly onChange: () => void,
    protected count = 0n,
    private readonly takesOne = false,
  ) {
    super(flags);
  }

  override get changes(): number {
    return this.updates;
  }

  override read(length: number): Uint8Array | undefined {
    if (length < 8) fail('EINVAL');
    if (this.count === 0n) return undefined;
    const taken = this.takesOne ? 1n : this.count;
    this.add(-taken);
    return new Uint8Array(BigUint64Array.of(taken).buffer);
  }

  override write(bytes: Uint8Array): number {
    const amount = bytes.length === 8 ? viewOf(bytes).getBigUint64(0, true) : fail('EINVAL');
    if (amount > MAX_COUNT) fail('EINVAL');
    if (this.count + amount > MAX_COUNT) return 0;
    this.add(amount);
    return 8;
  }

  override poll(): number {
    return (this.count > 0n ? Ready.read : 0) | (this.count < MAX_COUNT ? Ready.write : 0);
  }

  protected add(amount: bigint): void {
    this.count += amount;
    this.updates++;
    this.onChange();
  }
}

/** A `timerfd`, which counts its timer's expiries. */
export class TimerFile extends CounterFile {
  readonly timer: Timer;

  constructor(flags: number, onChange: () => void, timeline: Timeline, clock: Clock) {
    super(flags, onChange);
    this.timer = new Timer(timeline, clock, (count) => this.add(BigInt(count)));
  }

  forgetExpiries(): void {
    this.count = 0n;
  }

  override write(): never {
    return fail('EINVAL');
  }

  override poll(): number {
    return super.poll() & Ready.read;
  }

  override close(): void {
    this.timer.stop();
  }
}

/** A `signalfd`, from which blocked signals are read. */
export class SignalFile extends EventFile {
  mask = 0n;

  constructor(
    flags: number,
    private readonly signals: { pending(): bigint; take(wanted: bigint): SignalInfo | undefined },
  ) {
    super(flags);
  }

  override read(length: number): Uint8Array | undefined {
    const record = new Uint8Array(128);
    if (length < record.length) fail('EINVAL');
    const info = this.signals.take(this.mask);
    if (!info) return undefined;
    const [first = 0, second = 0, value = 0] = info.details;
    const sender = info.code === Sender.timer ? [0, 0, 0, first, 0, second] : [first, second, 0, 0, 0, 0];
    record.set(bytesOfWords([info.signal, 0, info.code, ...sender, 0, 0, value, value]));
    return record;
  }

  override poll(): number {
    return this.signals.pending() & this.mask ? Ready.read : 0;
  }
}

const EpollFlag = { oneShot: 1 << 30, edge: 1 << 31 } as const;

export interface Interest {
  readonly file: OpenFile;
  events: number;
  /** Two words that the program gets back with each event. */
  readonly data: readonly number[];
  /** The file's `changes` when it was last reported. */
  reportedAt?: number;
}

export class EpollFile extends EventFile {
  /** By descriptor. */
  readonly interests = new Map<number, Interest>();

  override poll(): number {
    return this.ready().length > 0 ? Ready.read : 0;
  }

  /** Up to `count` events, each as the four words of an `epoll_event`. */
  takeEvents(count: number): number[][] {
    return this.ready()
      .slice(0, count)
      .map(({ number, interest, events }) => {
        interest.reportedAt = interest.file.changes;
        if (interest.events & EpollFlag.oneShot) interest.events = EpollFlag.oneShot;
        // It goes to the back, so that a busy file cannot hide the others.
        this.interests.delete(number);
        this.interests.set(number, interest);
        return [events, 0, ...interest.data];
      });
  }

  private ready(): { number: number; interest: Interest; events: number }[] {
    return [...this.interests].flatMap(([number, interest]) => {
      const { file, events: wanted, reportedAt } = interest;
      if (file.references === 0) this.interests.delete(number);
      const events = file.references > 0 ? file.poll(wanted) & wanted : 0;
      const isOld = wanted & EpollFlag.edge && reportedAt === file.changes;
      return events && !isOld ? { number, interest, events } : [];
    });
  }
}
