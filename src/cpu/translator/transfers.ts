/**
 * Loads and stores in translated code.
 *
 * The accesses of a trace that lie near one base, such as a function's variables, share a *window*: the first of them
 * checks the pages for all. A word that was loaded or stored through a window is not loaded again, until a store may
 * have changed it. Nothing else can change memory or its mappings, except in a call to JavaScript.
 */
import { block, br, brIf, type Code, drop, get, i32, Label, set, tee, when } from '../../common/wasm.js';
import { Entry, PAGE_SIZE, Slot, Status } from '../layout.js';
import type { Transfer } from '../meaning/effects.js';
import { toValue, type Value } from '../meaning/value.js';
import { Probe, probeOfWord } from '../probes.js';
import { Local } from './locals.js';
import { entryOf, findSpan, LOADS, offsetInPage, STORES } from './pages.js';
import { clearTags, probeTransfer, TESTED } from './probes.js';
import { callService, PROBE_SHIFT, plus, readSlot, writeSlot } from './runtime.js';
import { codeOf, inLocal, type Values } from './values.js';

const ADDRESS = get(Local.address);
const HOST = get(Local.host);
/** In bytes. A wider window would more often reach a page that none of its accesses does. */
const WIDEST_WINDOW = 512;
/** The base of constant addresses. */
const NO_BASE = toValue(0);

/** What the code of an instruction can do when it cannot go on by itself. */
export interface Escapes {
  /** Prepares to leave translated code at this point, with the instruction still to be run. Gives the code for that. */
  exit(): (condition: Code) => Code;
  /** Wraps calls to JavaScript, so that they see the exact state. It must come after `exit`. */
  outside(calls: Code): Code;
  /** What `Slot.cyclesLeft` would be at this instruction. */
  readonly cyclesLeft: Code;
}

interface Window {
  readonly base: Value;
  /** From the base: the first byte, and the one after the last. */
  low: number;
  high: number;
  isWrite: boolean;
  /** False while only the instrumentation has used it, which alone writes the shadow. */
  isOfProgram: boolean;
  /** The local that holds where the base itself would lie in the WebAssembly memory. */
  readonly host: number;
  /** An offset that is known to give a multiple of 4. */
  alignedOffset: number | undefined;
  /** The values that words are known to have, by offset. */
  readonly words: Map<number, Value>;
  /** The offsets of words whose tags were cleared, or have passed `Probe.unset`. Nothing sets a tag while it is open. */
  readonly tags: Map<number, 'cleared' | 'passed'>;
  /** The offsets of words that have passed `Probe.bounds`. */
  readonly allowed: Set<number>;
  /** It is written when the window's size is known. */
  readonly check: Code[];
  readonly leaveIf: (condition: Code) => Code;
}

export class Transfers {
  private readonly windows: Window[] = [];
  /** Those that later accesses may join. */
  private open: Window[] = [];

  constructor(
    private readonly values: Values,
    private readonly tagDistance: number,
  ) {}

  /** For a call to JavaScript. */
  forgetWindows(): void {
    this.open = [];
  }

  /** Call at the end of the trace. */
  writeChecks(): void {
    for (const { base, low, high, isWrite, host, check, leaveIf } of this.windows) {
      const span = { bytes: high - low, isWrite, alignment: 1 };
      check.push(findSpan(codeOf(base.add(low)), span, host, leaveIf), set(host, plus(get(host), -low)));
    }
  }

  /** A transfer that leaves everything unusual to the interpreter. It has no calls, which keeps it fast. */
  plain(transfer: Transfer, probe: number, escapes: Escapes, mayShare: boolean): void {
    const { values } = this;
    const { kind, size, count, alignment } = transfer;
    const address = values.settle(transfer.address);
    const stored = transfer.values.map((value) => values.settle(value));
    const base = address.kind === 'constant' ? NO_BASE : address.kind === 'add' ? address.a : address;
    const offset =
      address.kind === 'constant' ? address.number : address.kind === 'add' ? address.b.number : 0;
    const window = this.windowFor(base, offset, offset + size * count, escapes, mayShare);
    window.isWrite ||= kind === 'store';
    window.isOfProgram ||= !(probe & Probe.free);
    const host = (index: number): Code => plus(get(window.host), offset + index * size);

    const isAligned =
      alignment <= 4 && window.alignedOffset !== undefined && (offset - window.alignedOffset) % 4 === 0;
    if (alignment > 1 && !isAligned) this.checkAlignment(address, alignment, escapes);
    if (alignment >= 4 && !values.isConditional) window.alignedOffset = offset;
    const passed =
      (window.tags.has(offset) ? Probe.unset : 0) |
      (count === 1 && window.allowed.has(offset) ? Probe.bounds : 0);
    const tested = probe & TESTED & ~(size === 4 ? passed : 0);
    if (tested) {
      const tests = probeTransfer(transfer, tested, this.tagDistance, escapes.exit(), escapes.outside);
      values.out.push(set(Local.address, codeOf(address)), set(Local.host, host(0)), tests);
    }

    const keepsTags = (probe & Probe.untested) !== 0;
    if (kind === 'load') {
      const known = (index: number): Value | undefined =>
        size === 4 ? window.words.get(offset + 4 * index) : undefined;
      values.loaded = Array.from({ length: count }, (_, i) => known(i) ?? values.keep(LOADS[size](host(i))));
    } else {
      const isCleared = stored.every((_, i) => window.tags.get(offset + size * i) === 'cleared');
      values.out.push(
        stored.map((word, i) => STORES[size](host(i), codeOf(word))),
        isCleared || keepsTags ? [] : clearTags(host(0), size * count, this.tagDistance),
      );
      for (const other of this.open) {
        if (other !== window) other.words.clear();
        if (!window.isOfProgram) other.allowed.clear();
      }
      for (const at of window.words.keys())
        if (at > offset - 4 && at < offset + size * count) window.words.delete(at);
    }
    if (size !== 4 || values.isConditional) return;
    if (tested & Probe.bounds) window.allowed.add(offset);
    if (tested & Probe.unset) window.tags.set(offset, 'passed');
    for (const [i, word] of (kind === 'load' ? values.loaded : stored).entries()) {
      window.words.set(offset + 4 * i, word);
      if (kind === 'store' && !keepsTags) window.tags.set(offset + 4 * i, 'cleared');
    }
  }

  /**
   * A transfer that is known to reach external memory or devices, or to cross pages. It makes the first kind of access
   * itself. For the others it calls the `Bus`, and goes on.
   */
  careful(transfer: Transfer, probe: number, escapes: Escapes): void {
    const { values, tagDistance } = this;
    const { kind, size, count, alignment } = transfer;
    const address = values.settle(transfer.address);
    const stored = transfer.values.map((value) => codeOf(values.settle(value)));
    const words = kind === 'load' ? Array.from({ length: count }, () => values.newLocal()) : [];
    if (alignment > 1) this.checkAlignment(address, alignment, escapes);
    const leaveIf = escapes.exit();
    const calls = Array.from({ length: count }, (_, i) => {
      const operands = [plus(ADDRESS, i * size), i32.const(size | (probeOfWord(probe, i) << PROBE_SHIFT))];
      const access =
        kind === 'load'
          ? set(words[i], callService('load', operands))
          : drop(callService('store', operands, stored[i]));
      return [escapes.outside(access), leaveIf(i32.eq(readSlot(Slot.status), i32.const(Status.abandon)))];
    });
    const [done, slow] = [new Label(), new Label()];
    const giveUpIf = (condition: Code): Code => brIf(slow, condition);
    const cycles = values.newLocal();
    const fast = [
      giveUpIf(i32.eqz(tee(Local.host, entryOf(ADDRESS, kind === 'store')))),
      size * count > alignment
        ? giveUpIf(i32.gtU(offsetInPage(ADDRESS), i32.const(PAGE_SIZE - size * count)))
        : [],
      set(cycles, i32.mul(i32.and(HOST, i32.const(Entry.accessCycles)), i32.const(count))),
      set(Local.host, i32.add(i32.and(HOST, i32.const(Entry.frame)), offsetInPage(ADDRESS))),
      probeTransfer(transfer, probe, tagDistance, giveUpIf, escapes.outside),
      set(Local.cyclesLeft, i32.sub(get(Local.cyclesLeft), get(cycles))),
      words.map((local, i) => set(local, LOADS[size](plus(HOST, i * size)))),
      stored.map((word, i) => STORES[size](plus(HOST, i * size), word)),
      clearTags(HOST, size * stored.length, tagDistance),
      br(done),
    ];
    // An instruction that needs alignment may have a second access, before which the `Bus` must know of this one.
    const mayRepeat = kind === 'load' && size === 4 && count === 1 && alignment === 1;
    const repeat = mayRepeat ? repeatRead(words[0], escapes.cyclesLeft, done) : [];
    values.out.push(set(Local.address, codeOf(address)), block(done, [block(slow, fast), repeat, calls]));
    if (kind === 'load') values.loaded = words.map((local) => inLocal(local));
    this.forgetWindows();
  }

  private checkAlignment(address: Value, alignment: number, escapes: Escapes): void {
    const check = escapes.exit()(codeOf(address.and(alignment - 1)));
    this.values.out.push(check);
  }

  private windowFor(base: Value, low: number, high: number, escapes: Escapes, mayShare: boolean): Window {
    const { values } = this;
    for (const window of this.open) {
      if (window.base !== base || Math.max(high, window.high) - Math.min(low, window.low) > WIDEST_WINDOW)
        continue;
      window.low = Math.min(low, window.low);
      window.high = Math.max(high, window.high);
      return window;
    }
    const leaveIf = escapes.exit();
    const host = values.newLocal();
    const window = {
      base,
      low,
      high,
      isWrite: false,
      isOfProgram: false,
      host,
      alignedOffset: undefined,
      words: new Map(),
      tags: new Map(),
      allowed: new Set<number>(),
      check: [],
      leaveIf,
    };
    values.out.push(window.check);
    this.windows.push(window);
    if (mayShare && !values.isConditional) this.open.push(window);
    return window;
  }
}

/** As `Bus.readDevice` does for a word that is steady. */
function repeatRead(word: number, cyclesLeft: Code, done: Label): Code {
  const isSteady = i32.and(
    i32.eq(ADDRESS, readSlot(Slot.steadyAddress)),
    i32.ltS(readSlot(Slot.steadyEnd), cyclesLeft),
  );
  return when(isSteady, [
    set(word, readSlot(Slot.steadyValue)),
    set(Local.cyclesLeft, i32.sub(get(Local.cyclesLeft), readSlot(Slot.steadyCycles))),
    writeSlot(Slot.repeatedReads, plus(readSlot(Slot.repeatedReads), 1)),
    br(done),
  ]);
}
