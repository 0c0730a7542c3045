import { fillFew } from './few-bytes.js';
import { PAGE_BITS, PAGE_COUNT, PAGE_SIZE, SHADOW_TABLE, ZERO_FRAME } from './layout.js';
import { type Memory, Protection } from './memory.js';

/** The shadow of an address lies here, plus an eighth of the address. gcc compiles this number into a program. */
export const SHADOW_START = 0xd4000000;
/** The bytes that one byte of the shadow describes. */
export const GRANULE = 8;

/** Why a granule may not be used. The numbers are AddressSanitizer's. */
export const Poison = {
  aroundStackArray: 0xca,
  frameStart: 0xf1,
  betweenLocals: 0xf2,
  frameEnd: 0xf3,
  beforeGlobal: 0xf7,
  afterGlobal: 0xf9,
  afterBlock: 0xfa,
  beforeBlock: 0xfb,
  freed: 0xfd,
} as const;

/**
 * Says which bytes may be used, in AddressSanitizer's format: 0 allows a whole granule, 1 to 7 allow that many of its
 * first bytes, and a `Poison` allows none. Its pages are mapped when they are first written.
 */
export class Shadow {
  /** Set for a program whose functions write the shadow of their own variables. */
  isOpenToProgram = false;
  private readonly table: Int32Array;
  private readonly bytes: Int8Array;

  constructor(private readonly memory: Memory) {
    this.table = new Int32Array(memory.wasm.buffer, SHADOW_TABLE, PAGE_COUNT / GRANULE);
    this.bytes = new Int8Array(memory.wasm.buffer, ZERO_FRAME);
  }

  forbids(address: number): boolean {
    const state = this.stateAt(address);
    return state !== 0 && (address & (GRANULE - 1)) >= state;
  }

  firstForbidden(address: number, length: number): number | undefined {
    for (let at = address; at < address + length; at++) {
      if (this.stateAt(at) === 0) at += GRANULE - 1 - (at & (GRANULE - 1));
      else if (this.forbids(at)) return at;
    }
    return undefined;
  }

  /** For a byte that is forbidden. The rest of a granule that is partly allowed belongs to the next one. */
  poisonAt(address: number): number {
    const state = this.stateAt(address);
    return (state > 0 ? this.stateAt(address + GRANULE) : state) & 0xff;
  }

  /** Allows `size` bytes from the start of a granule, and forbids the rest of `span`. */
  mark(address: number, size: number, span: number = size, poison = 0): void {
    const first = address >>> 3;
    const whole = size >>> 3;
    const used = Math.ceil(size / GRANULE);
    this.fill(first, whole, 0);
    if (used > whole) this.fill(first + whole, 1, size % GRANULE);
    this.fill(first + used, Math.ceil(span / GRANULE) - used, poison);
  }

  /** @internal For an access where nothing is mapped. Returns whether that is shadow, which is now mapped. */
  admits(address: number): boolean {
    const granule = (address >>> 0) - SHADOW_START;
    if (!this.isOpenToProgram || granule < 0) return false;
    return this.memory.allows(granule * GRANULE, 1, 'write') && this.commit(granule >>> PAGE_BITS);
  }

  private stateAt(address: number): number {
    return this.bytes[this.table[address >>> (PAGE_BITS + 3)] + ((address >>> 3) & (PAGE_SIZE - 1))];
  }

  private fill(granule: number, count: number, state: number): void {
    const { bytes, table } = this;
    for (let at = granule, length = 0; at < granule + count; at += length) {
      const page = at >>> PAGE_BITS;
      length = Math.min(granule + count - at, PAGE_SIZE - (at % PAGE_SIZE));
      if (table[page] !== 0 || (state !== 0 && this.commit(page)))
        fillFew(bytes, state, table[page] + (at % PAGE_SIZE), length);
    }
  }

  private commit(page: number): boolean {
    const address = SHADOW_START + page * PAGE_SIZE;
    this.memory.map(address, PAGE_SIZE, Protection.read | Protection.write);
    const frame = this.memory.resolve(address, 'write');
    if (typeof frame === 'number') this.table[page] = frame - ZERO_FRAME;
    return typeof frame === 'number';
  }
}
