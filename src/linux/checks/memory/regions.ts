import { type Memory, Poison, type Shadow } from '../../../cpu/index.js';
import type { Backtrace } from '../../../findings/findings.js';
import type { Image } from '../../symbols/image.js';
import { indexAt, textAt } from '../../symbols/reader.js';
import type { Type } from '../../symbols/variables.js';
import type { Blocks } from './blocks.js';
import { MARGINS_SECTION } from './layout.js';
import type { Region, SourceLines } from './region.js';
import { FRAME_MARK } from './values.js';

const MAX_FRAME_BYTES = 1 << 23;
const MAX_TEXT_BYTES = 1 << 16;
/** The size of gcc's record for a global variable, which starts with its address, size, span and name. */
const GLOBAL_RECORD_BYTES = 32;
const MARGIN_RECORD_BYTES = 16;
const STACK_POISONS: readonly number[] = [Poison.frameStart, Poison.betweenLocals, Poison.frameEnd];

/** Finds the variable or the block at an address, and keeps the shadow of those that gcc leaves to us. */
export class Regions {
  /** Texts in quotes, and arrays of variable length, by address. */
  private readonly unnamed = new Map<number, { size: number; declaredAt?: Backtrace }>();
  /** By the address of gcc's description. Their starts are offsets in the frame. */
  private readonly frames = new Map<number, Region[]>();

  constructor(
    private readonly memory: Memory,
    private readonly shadow: Shadow,
    private readonly image: Image,
    private readonly blocks: Blocks,
    private readonly lineAt: SourceLines,
  ) {
    const { start: table = 0, end = 0 } = image.rangeOf(MARGINS_SECTION) ?? {};
    for (let at = table; at < end; at += MARGIN_RECORD_BYTES) {
      const [start, used, span, isBefore] = [0, 4, 8, 12].map((offset) => memory.read32(at + offset) ?? 0);
      shadow.mark(start, used, span, isBefore ? Poison.beforeGlobal : Poison.afterGlobal);
    }
  }

  /** For `__asan_register_globals`. */
  addGlobals(table: number, count: number): void {
    for (let at = table; at < table + count * GLOBAL_RECORD_BYTES; at += GLOBAL_RECORD_BYTES) {
      const [start, size, span, name] = [0, 4, 8, 12].map((offset) => this.memory.read32(at + offset) ?? 0);
      this.shadow.mark(start, size, span, Poison.afterGlobal);
      if (this.textAt(name, 4) === '*.LC') this.unnamed.set(start, { size });
      else this.copyNeighbours(start, size, span);
    }
  }

  /** For `__asan_alloca_poison`. gcc has left 32 bytes before the array, and at least as many after it. */
  addStackArray(start: number, size: number, declaredAt: Backtrace): void {
    this.shadow.mark(start - 32, 0, 32, Poison.aroundStackArray);
    this.shadow.mark(start, size, 32 * Math.ceil(size / 32 + 1), Poison.aroundStackArray);
    this.unnamed.set(start, { size, declaredAt });
  }

  /** The region that holds an address, or else the one whose unused bytes do. */
  near(address: number): Region | undefined {
    const distance = ({ start, size }: Region): number =>
      // An overrun is the more common mistake.
      address < start ? 2 * (start - address) : Math.max(0, address - start - size + 1);
    return this.candidates(address).reduce<Region | undefined>(
      (best, region) => (best && distance(best) <= distance(region) ? best : region),
      undefined,
    );
  }

  /** The variable or the block that a valid pointer of the running thread points into. */
  holding(address: number, isOnStack: boolean): Region | undefined {
    return this.variableAt(address, isOnStack) ?? (isOnStack ? undefined : this.blocks.regionAt(address));
  }

  /** A global variable, or a local one that is in use. */
  variableAt(address: number, isOnStack: boolean): Region | undefined {
    const global = this.image.variables.globalBefore(address);
    const candidates = isOnStack ? this.localsAround(address) : global ? [regionOf(global)] : [];
    return candidates.find(({ start, size }) => address >= start && address < start + size);
  }

  textAt(address: number, most: number = MAX_TEXT_BYTES): string {
    let text = '';
    for (let byte = 1; byte && text.length < most; text += byte ? String.fromCharCode(byte) : '')
      byte = this.memory.peek(address + text.length, 1)?.[0] ?? 0;
    return text;
  }

  /**
   * On a board, a read past a table's end gets the next variable, and some programs work only because of that. So the
   * unused bytes get the first values of the variables that follow.
   */
  private copyNeighbours(start: number, size: number, span: number): void {
    const { globals } = this.image.variables;
    let index = indexAt(globals, start);
    if (globals[index]?.address !== start) return;
    for (let at = start + size; ++index < globals.length; ) {
      const { address, type } = globals[index];
      at += -at & (Math.min(4, type.size & -type.size || 1) - 1);
      const bytes = this.memory.peek(address, Math.max(0, Math.min(type.size, start + span - at)));
      if (!bytes?.length) return;
      this.memory.poke(at, bytes);
      at += bytes.length;
    }
  }

  private candidates(address: number): Region[] {
    const poison = this.shadow.forbids(address) ? this.shadow.poisonAt(address) : undefined;
    if (poison && STACK_POISONS.includes(poison)) return this.localsAround(address);
    const unnamed = [...this.unnamed].map(([start, { size, declaredAt }]) => ({ start, size, declaredAt }));
    if (poison === Poison.aroundStackArray)
      return unnamed.flatMap(({ start, size, declaredAt }) => {
        if (!declaredAt || !this.shadow.forbids(start + size) || !this.shadow.forbids(start - 1)) return [];
        const name = declaredAt[0] && this.lineAt(declaredAt[0])?.match(/(\w+)\s*\[/)?.[1];
        return { name: name ?? 'an array on the stack', start, size };
      });
    const { globals } = this.image.variables;
    if (poison === Poison.beforeGlobal) return globals.filter((each) => each.address > address).map(regionOf);
    if (poison === Poison.afterGlobal)
      return [
        ...globals.map(regionOf),
        ...unnamed.map(({ start, size }) => ({
          name: `the text ${JSON.stringify(textAt(this.memory.peek(start, Math.min(size, 40)) ?? new Uint8Array(), 0))}`,
          start,
          size,
        })),
        // Only a large variable has unused bytes of its own before it.
      ].filter(({ start, size }) => start <= address || size <= 32);
    const found =
      this.variableAt(address, false) ?? this.blocks.regionAt(address) ?? this.variableAt(address, true);
    return found ? [found] : [];
  }

  /** The variables of the nearest guarded frame that starts at or below an address. */
  private localsAround(address: number): Region[] {
    const { memory, shadow } = this;
    for (let at = address - (address % 32); at > address - MAX_FRAME_BYTES; at -= 32) {
      const mark = memory.read32(at);
      if (mark === undefined) break;
      if (mark !== FRAME_MARK || !shadow.forbids(at)) continue;
      const description = memory.read32(at + 4) ?? 0;
      if (!this.frames.has(description))
        this.frames.set(description, this.readFrame(description, memory.read32(at + 8) ?? 0));
      // Each call that writes a text comes here, and spreading an object is slow.
      const locals = this.frames.get(description) ?? [];
      return locals.map(({ name, start, size, origin, type }) => ({
        name,
        start: at + start,
        size,
        origin,
        type,
      }));
    }
    return [];
  }

  /** After their count, each variable has its offset, its size, the length of its name, and `name:line`. */
  private readFrame(description: number, code: number): Region[] {
    const locals = this.image.variables.functions.get(code & ~1)?.locals ?? [];
    const entries = this.textAt(description).matchAll(/ (\d+) (\d+) \d+ ([^ :]+)(?::(\d+))?/g);
    return Array.from(entries, ([, start, size, name, line]) => ({
      name: name === '<unknown>' ? 'a temporary value' : name,
      start: Number(start),
      size: Number(size),
      origin: `${description} ${start}`,
      type: locals.find((local) => local.name === name && local.line === Number(line))?.type,
    }));
  }
}

const regionOf = ({ name, address, type }: { name: string; address: number; type: Type }): Region => ({
  name,
  start: address,
  size: type.size,
  type,
});
