import { capitalised } from '../../../common/words.js';
import { Probe, Stamp, type Tags } from '../../../cpu/index.js';
import type { Finding } from '../../../findings/findings.js';
import { nameOfPart, type SourceLines } from '../memory/region.js';
import type { Regions } from '../memory/regions.js';
import type { ProgramView } from '../program-view.js';
import { type Actor, LANES, type Order, StampField } from './order.js';

/** Flags, turns and states have small values. A thread that reads one may have waited for it. */
const LARGEST_FLAG = 15;
/** An update that passes the turn, as in `turn = 1 - turn`, and does not count. */
const PASSES_TURN = /[^=!<>]=\s*(!|1\s*-)|\^|\)\s*%/;
const MAX_WORDS = 1 << 18;
const MAX_FLAGS = 1 << 14;
const MAX_WRITES_OF_WORD = 8;

interface Write {
  readonly actor: Actor;
  readonly isUpdate: boolean;
  readonly address: number;
  readonly size: number;
  location: number;
  time: number;
  locks: readonly number[];
}

function races(earlier: Write, later: Write): boolean {
  const { lane } = earlier.actor;
  if (lane === later.actor.lane || earlier.time <= later.actor.clock[lane]) return false;
  if (earlier.address >= later.address + later.size || later.address >= earlier.address + earlier.size)
    return false;
  for (const lock of earlier.locks) if (later.locks.includes(lock)) return false;
  return true;
}

/** A plain store counts only between two updates. One that only comes first is how a variable gets its first value. */
const liesAfterUpdate = (store: Write, writes: readonly Write[], actor: Actor): boolean =>
  writes.some((own) => own.actor === actor && own.isUpdate && own.time < store.time && races(own, store));

const replaces = (later: Write, earlier: Write): boolean =>
  later.actor.lane === earlier.actor.lane &&
  later.isUpdate === earlier.isUpdate &&
  later.address === earlier.address &&
  later.locks.length === earlier.locks.length;

/**
 * Finds an update, such as `count++`, in the middle of which another thread can write. That needs no bad luck in this
 * run: it is enough that the two writes have no lock in common and no fixed order. A word's stamp says who wrote it
 * last and who has read it since, so only the first access after another thread's comes here.
 */
export class LostUpdates {
  /** For each word that has been updated, the latest writes of each thread. */
  private readonly words = new Map<number, Write[]>();
  /** For each word that may be a flag, the value that each lane read last. */
  private readonly seen = new Map<number, Float64Array>();
  /** By the location of an update. */
  private readonly passesTurn = new Map<number, boolean>();
  /** By the location of an update, and by the name of a variable. */
  private readonly reported = new Map<number | string, Finding | undefined>();

  constructor(
    private readonly view: ProgramView,
    private readonly tags: Tags,
    private readonly order: Order,
    private readonly regions: Regions,
    private readonly lineAt: SourceLines,
  ) {}

  notice(probe: number, address: number, size: number): void {
    const { tags, order } = this;
    const actor = order.current;
    const word = address - (address % 4);
    const stamp = tags.stampAt(word);
    const own = actor.thread.registers.stamp;
    const writer = (stamp >> StampField.lane) & (LANES - 1);
    if (probe === Probe.read) {
      if (this.mayBeSignal(actor, stamp, address, size)) order.follow(actor, writer);
      tags.setStamp(word, stamp | (own & Stamp.readers));
      return;
    }
    const isUpdate = probe === Probe.update;
    this.seen.get(word)?.fill(Number.NaN, actor.lane, actor.lane + 1);
    // The rest of the word may be a flag, whose writer is now forgotten.
    if (!isUpdate && size < 4 && stamp > 0 && !(stamp & own & Stamp.readers)) order.follow(actor, writer);
    tags.setStamp(word, isUpdate ? own | Stamp.updated : own);
    if (stamp === 0) this.words.delete(word);
    if (isUpdate || this.words.has(word)) this.write(actor, isUpdate, address, size);
  }

  /** Whether the reader may act on this value as on a message from its writer. */
  private mayBeSignal({ held, lane }: Actor, stamp: number, address: number, size: number): boolean {
    if (held.addresses.length > 0 && stamp & StampField.holdsLock) return true;
    const word = address - (address % 4);
    if (stamp & Stamp.updated && !this.words.get(word)?.every((write) => this.isTurn(write))) return false;
    const { memory } = this.view.kernel;
    const whole = memory.read32(word) ?? 0;
    const unused = 32 - 8 * size;
    const value = ((whole >> (8 * (address % 4))) << unused) >> unused;
    const isPointer = size === 4 && value % 4 === 0 && memory.allows(value >>> 0, 1, 'write');
    if (!isPointer && (value < -1 || value > LARGEST_FLAG)) return false;
    // A value that is only stored again tells the reader nothing.
    if (this.seen.size >= MAX_FLAGS) this.seen.clear();
    const seen = this.seen.get(word) ?? new Float64Array(LANES).fill(Number.NaN);
    this.seen.set(word, seen);
    const isNew = seen[lane] !== whole;
    seen[lane] = whole;
    return isNew;
  }

  private isTurn({ isUpdate, location }: Write): boolean {
    if (!this.passesTurn.has(location)) {
      const place = this.view.symbols.placeAt(location & ~1);
      this.passesTurn.set(location, PASSES_TURN.test((place && this.lineAt(place)) ?? ''));
    }
    return !isUpdate || this.passesTurn.get(location) === true;
  }

  private write(actor: Actor, isUpdate: boolean, address: number, size: number): void {
    const { words } = this;
    const word = address - (address % 4);
    if (words.size >= MAX_WORDS) words.clear();
    const writes = words.get(word) ?? [];
    if (writes.length === 0) words.set(word, writes);
    const { thread } = actor;
    const locks = actor.held.addresses;
    // Its name cannot be found once it has ended.
    this.view.functionOf(thread);
    const location = thread.registers.location >>> 0;
    const write = { actor, isUpdate, address, size, location, time: ++this.order.now, locks };
    let same = -1;
    for (let index = 0; index < writes.length; index++) {
      const other = writes[index];
      if (isUpdate && races(other, write) && (other.isUpdate || liesAfterUpdate(other, writes, actor)))
        this.report(write, other);
      if (same < 0 && replaces(write, other)) same = index;
    }
    if (same >= 0) writes[same] = write;
    else if (writes.push(write) > MAX_WRITES_OF_WORD) writes.shift();
  }

  /** One variable is one finding, however many lines change it. */
  private report(update: Write, rival: Write): void {
    const { view, reported } = this;
    if (reported.has(update.location)) return;
    const region = this.regions.near(update.address);
    const name = region ? nameOfPart(region, update.address) : 'a variable';
    const key = region?.type ? name.replace(/\[\d+\]/g, '') : rival.location;
    if (!reported.has(key)) {
      const place = view.symbols.placeAt(rival.location & ~1);
      const [first, second] = [update, rival].map(({ actor }) => view.nameOf(actor.thread));
      const locked = [update, rival].filter(({ locks }) => locks.length > 0).length;
      const locks = ['with no lock', 'and only one of them holds a lock', 'and they hold different locks'][
        locked
      ];
      const problem = {
        kind: 'lost-update',
        message: `${capitalised(first)} and ${second} both change ${name}, ${locks}. On a board, one can write between the other's read and write, and then its change is lost.`,
        remedy: 'Lock the same mutex around every change, or let only one thread change it.',
      } as const;
      const related = [{ label: `${capitalised(second)} changes it at`, backtrace: place ? [place] : [] }];
      reported.set(key, view.add(problem, { backtrace: view.backtraceOf(update.actor.thread), related }));
    }
    reported.set(update.location, reported.get(key));
  }
}
