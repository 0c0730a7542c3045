import { countOf } from '../../../common/words.js';
import { type Memory, Poison, type Shadow, SP } from '../../../cpu/index.js';
import type { Finding } from '../../../findings/findings.js';
import { isScalar } from '../../symbols/variables.js';
import type { ProgramView } from '../program-view.js';
import type { Routine } from './own-code.js';
import { nameOfPart, partsOf, type Region, type SourceLines } from './region.js';
import type { Regions } from './regions.js';
import type { Explanation, LineReports } from './reports.js';
import { Base, type Step } from './steps.js';
import { localAt } from './values.js';

/** The string functions read at most this far past a text's end. */
const READ_AHEAD = 32;
const REPLACED = /\b(strn?c(?:py|at)|(?:f|sn?)?printf)\s*\(/;

// biome-ignore format: a table
const REMEDIES: readonly (readonly [functions: RegExp, remedy: string])[] = [
  [/^v?sprintf$/, 'Make it larger, and use snprintf, which is given its size.'],
  [/scanf$/, 'Give each %s a width, one less than the size, and each number a variable of its own type.'],
  [/^(st[rp]cpy|strcat)$/, 'Make it larger, with room for the final zero, or use snprintf.'],
  [/^gets$/, 'Use fgets, which is given its size.'],
];

/** Explains the accesses to bytes that the shadow forbids, or that have no value. */
export class Accesses {
  /** The latest findings of a write outside a local variable, and outside or after the life of a block. */
  readonly damage: { stack?: Finding; heap?: Finding } = {};
  /** The last forbidden byte that the library has reached. The bytes near it belong to the same call. */
  private latest = 0;
  /** The first forbidden byte of each text that has been written too long. Reading it is no new mistake. */
  private readonly overflowed = new Set<number>();
  private readonly memory: Memory;
  private readonly shadow: Shadow;

  constructor(
    private readonly view: ProgramView,
    private readonly regions: Regions,
    private readonly reports: LineReports,
    private readonly lineAt: SourceLines,
  ) {
    this.memory = view.kernel.memory;
    this.shadow = view.kernel.cpu.probes.shadow;
  }

  /** For the user's own instruction. */
  outside(address: number, size: number, isStore: boolean): void {
    const first = this.shadow.firstForbidden(address, size);
    if (first !== undefined) this.report(first, isStore, () => undefined, true);
  }

  /** For a store by the library or by a system call. */
  writtenByLibrary(address: number, size: number): void {
    const first = this.shadow.firstForbidden(address, size);
    // malloc keeps its own data there.
    if (first === undefined || this.shadow.poisonAt(first) === Poison.beforeBlock) return;
    if (!this.shadow.forbids(first - 1)) this.overflowed.add(first);
    this.reportCall(first, true);
  }

  /** For a call that would have written past the end of what lies at `address`. */
  refusedByLibrary(address: number, caller: string): void {
    const region = this.regions.near(address);
    const parts = partsOf(region, address);
    const part = caller.startsWith('mem') ? undefined : parts.findLast(({ type }) => type.element);
    const target = part ? { name: part.name, start: part.offset, size: part.type.size } : region;
    this.reports.add('memory-overflow', () => explainOverflow(target, address, true, caller));
  }

  /** For a system call that reads all of these bytes. */
  sentByLibrary(address: number, size: number): void {
    const first = this.memory.allows(address, size, 'read') && this.shadow.firstForbidden(address, size);
    if (first && !this.overflowed.has(first)) this.reportCall(first, false);
  }

  /** These read whole words, also around the bytes that they need. */
  readByLibrary(address: number, size: number, reads: 'bytes' | 'text' | 'part of a text'): void {
    const { shadow, memory } = this;
    const first = shadow.firstForbidden(address, size) ?? address;
    const poison = shadow.poisonAt(first);
    if (poison === Poison.freed) {
      this.reportCall(first, false);
      return;
    }
    if (reads === 'part of a text' || poison === Poison.beforeBlock) return;
    if (reads === 'bytes' && first !== address) return;
    let end = first;
    while (end > first - READ_AHEAD && shadow.forbids(end - 1)) end--;
    if (this.overflowed.has(end) || shadow.forbids(end - 1)) return;
    // A small global variable may have no unused bytes before it.
    const start = poison === Poison.afterGlobal ? (this.regions.variableAt(end - 1, false)?.start ?? 0) : 0;
    for (
      let at = end - 1;
      reads === 'text' && at >= Math.max(start, end - READ_AHEAD) && !shadow.forbids(at);
      at--
    )
      if (((memory.read32(at - (at % 4)) ?? 0) >>> (8 * (at % 4))) % 256 === 0) return;
    this.reportCall(first, false);
  }

  /**
   * After a library function has written a text, or else `length` bytes: an array inside a struct or another array has
   * no unused bytes.
   */
  checkInner(address: number, caller: string, length?: number): void {
    const region = this.regions.holding(address, address >= this.view.running.registers.get(SP));
    if (!region?.type || isScalar(region.type.element ?? region.type)) return;
    const parts = partsOf(region, address);
    const array = parts.length > 2 ? parts.at(-2) : undefined;
    if (array?.type.element?.size !== 1 || array.type.size < 2) return;
    const { name, offset: start, type } = array;
    const room = start + type.size - address;
    if (length === undefined ? this.memory.peek(address, room)?.includes(0) !== false : length <= room)
      return;
    // A whole struct has the address of its first member, and a matrix that of its first row.
    const member = name.match(/\w+$/)?.[0];
    if (length !== undefined && !(member && new RegExp(`[.>]${member}\\s*,`).test(this.line(true)))) return;
    const explain = (): Explanation =>
      explainOverflow({ name, start, size: type.size }, start + type.size, true, caller);
    this.reports.add('memory-overflow', explain, { isAfterCall: true });
  }

  /** For a load whose bytes have no value. */
  unset(address: number, size: number, routine?: Routine, step?: Step): void {
    const { view } = this;
    if (this.shadow.forbids(address)) return;
    this.reports.add('unset-variable', () => {
      const offset = step?.address?.base === Base.frame ? step.address.offset : undefined;
      const local = offset === undefined ? undefined : localAt(routine?.compiled?.locals ?? [], offset);
      const region: Region | undefined =
        local && offset !== undefined
          ? {
              ...local,
              start: address - offset + local.address,
              size: local.type.size,
              origin: `${routine?.steps[0].location}`,
            }
          : this.regions.near(address);
      const reader = step ? '' : ` by ${view.libraryCallOf(view.running) ?? 'the C library'}`;
      const mistake = region && `${originOf(region)} ${nameOfPart(region, address).replace(/\[\d+\]/g, '')}`;
      if (region?.related)
        return {
          mistake,
          message: `${region.type ? `${nameOfPart(region, address)}, in an allocated block,` : `Byte ${address - region.start} of ${region.name}`} is used${reader} before it has a value.`,
          remedy: 'malloc does not clear memory: set every part of the block, or use calloc.',
          related: region.related,
        };
      const isSimple = region?.type && isScalar(region.type);
      return {
        mistake,
        message: `${region ? `The variable ${nameOfPart(region, address)}` : 'A local variable'} is used${reader} before it has a value.`,
        remedy: `A local variable does not start at 0: give it a value${isSimple ? '' : ', such as {0},'} where it is declared.`,
      };
    });
    // The later uses of this value are the same mistake.
    this.memory.tags?.setUnset(address, size, false);
  }

  private reportCall(address: number, isStore: boolean): void {
    const isNewCall = address <= this.latest || address > this.latest + 2 * READ_AHEAD;
    this.latest = address;
    this.report(address, isStore, () => this.calledName(), isNewCall);
  }

  private report(address: number, isStore: boolean, caller: () => string | undefined, counts: boolean): void {
    const poison = this.shadow.poisonAt(address);
    const isFreed = poison === Poison.freed;
    const explain = isFreed ? explainFreed : explainOverflow;
    const finding = this.reports.add(
      isFreed ? 'use-after-free' : 'memory-overflow',
      () => {
        const [region, name] = [this.regions.near(address), caller()];
        // Each call that writes too much needs a remedy of its own.
        const isApart = !isFreed && isStore && name !== undefined;
        return { ...explain(region, address, isStore, name), mistake: region && originOf(region), isApart };
      },
      { counts },
    );
    if (isStore && poison >= Poison.afterBlock) this.damage.heap = finding;
    else if (isStore && poison <= Poison.frameEnd) this.damage.stack = finding;
  }

  /** The text of the user's line that is running. */
  private line(isAfterCall?: boolean): string {
    const [place] = this.view.backtraceOf(this.view.running, isAfterCall);
    return (place && this.lineAt(place)) ?? '';
  }

  /** gcc replaces some calls with simpler ones, which the user did not write. */
  private calledName(): string {
    const name = this.view.libraryCallOf(this.view.running) ?? 'A system call';
    const line = this.line();
    return line.includes(name) ? name : (line.match(REPLACED)?.[1] ?? name);
  }
}

const originOf = ({ origin, start }: Region): string => origin ?? `${start}`;

const actionOf = (isStore: boolean, caller = 'This line'): string =>
  `${caller} ${isStore ? 'writes' : 'reads'}`;

function explainFreed(region: Region | undefined, _: number, isStore: boolean, caller?: string): Explanation {
  return {
    message: `${actionOf(isStore, caller)} ${region?.name ?? 'a block'}, which has been freed.`,
    remedy: 'Free a block only after its last use, and then set its pointers to NULL.',
    related: region?.related,
  };
}

function explainOverflow(
  region: Region | undefined,
  address: number,
  isStore: boolean,
  caller?: string,
): Explanation {
  const action = actionOf(isStore, caller);
  const isText = !isStore && caller !== undefined && !/^(mem|f?write)/.test(caller);
  const remedy = isText
    ? 'End the text with a zero byte, and leave room for that.'
    : caller
      ? (REMEDIES.find(([functions]) => functions.test(caller))?.[1] ??
        `${isStore ? 'Make it larger, or give' : 'Give'} ${caller} a length that fits.`)
      : region?.related
        ? 'Check the index, and that the size allocated is the count times the sizeof of one element.'
        : 'Check the index or the pointer against the size.';
  if (!region) return { message: `${action} outside a variable.`, remedy };
  const { name, start, size, type, related } = region;
  const each = caller || related ? undefined : type?.element?.size;
  const what = each
    ? ` element ${Math.floor((address - start) / each)},`
    : caller
      ? ''
      : ` byte ${address - start},`;
  const side = address < start ? 'before the start' : 'past the end';
  const extent = each ? countOf(size / each, 'element') : countOf(size, 'byte');
  return { message: `${action}${what} ${side} of ${name}, which has ${extent}.`, remedy, related };
}
