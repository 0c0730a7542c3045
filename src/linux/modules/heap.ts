import { Queue } from '../../common/queue.js';
import { type Access, type Memory, Protection } from '../../cpu/index.js';
import { hex } from '../../emulator/misuse.js';
import type { Problem } from '../../findings/findings.js';
import { MEGABYTE } from '../limits.js';
import { HEAP, isIn, SHADOW, Shadow } from './layout.js';
import { Oops, VERBS } from './mistakes.js';

/** What the modules may have allocated at one time, with the unused bytes around each block. */
export const MAX_ALLOCATED = 64 * MEGABYTE;
/** At least this many bytes after each block belong to no block, so that an overrun is seen. */
const MARGIN = 16;
/** A freed block is used again only when this many bytes of its size were freed after it, so that a stale pointer is seen. */
const QUARANTINE = 256 * 1024;
const ALLOCATED_WORD = Shadow.allocated * 0x01010101;

/** `kmalloc` and its kind. Each block starts a slot whose size is a power of two, and which is aligned to that size. */
export class Heap {
  /**
   * By `indexOf`: one more than the size that was asked for, and where the module's call returns to. A module that
   * leaks can have a million blocks, which would make a `Map` slow.
   */
  private readonly sizes = new Int32Array(HEAP.size / MARGIN);
  private readonly callers = new Uint32Array(HEAP.size / MARGIN);
  /** By the size of the slot. */
  private readonly freeSlots = new Map<number, Queue>();
  private top = 0;
  private allocated = 0;

  /** @param caller Gives the address to which the kernel's current function returns. */
  constructor(
    private readonly memory: Memory,
    private readonly caller: () => number,
  ) {
    for (const { start, size } of [HEAP, SHADOW]) memory.map(start, size, Protection.read | Protection.write);
  }

  /** Returns a block of zeros, or 0. The kernel's own blocks are not counted as a module's. */
  allocate(size: number, owner: 'module' | 'kernel' = 'module'): number {
    const slot = slotFor(size);
    const address = this.allocated + slot > MAX_ALLOCATED ? 0 : this.findSlot(slot);
    if (!address || !this.memory.fill(address, size, 0)) return 0;
    this.mark(address + size, MARGIN, Shadow.outside);
    this.mark(address, size, Shadow.allocated);
    this.sizes[indexOf(address)] = size + 1;
    this.callers[indexOf(address)] = owner === 'module' ? this.caller() : 0;
    this.allocated += slot;
    return address;
  }

  /** For a new block that, on the board, holds whatever was there before. Here it stays zero, so the run can go on. */
  leaveUnset(block: number): void {
    this.mark(block, this.sizeOf(block) ?? 0, Shadow.unset);
  }

  /** These bytes now have values. */
  noteValues(address: number, length: number): void {
    const shadow = isIn(HEAP, address) ? this.memory.peek(shadowOf(address), length) : undefined;
    if (shadow) this.giveValues(address, shadow);
  }

  /** The block that holds these bytes, if none of them has a value. */
  unsetBlockOf(address: number, length: number): number | undefined {
    const shadow =
      isIn(HEAP, address) && length > 0 ? this.memory.peek(shadowOf(address), length) : undefined;
    if (!shadow?.every((state) => state === Shadow.unset)) return undefined;
    for (let slot = MARGIN; slot <= HEAP.size; slot *= 2) {
      const start = address - (address % slot);
      if (this.sizeOf(start) !== undefined) return start;
    }
    return undefined;
  }

  sizeOf(address: number): number | undefined {
    const size = isIn(HEAP, address) && (address & (MARGIN - 1)) === 0 ? this.sizes[indexOf(address)] : 0;
    return size > 0 ? size - 1 : undefined;
  }

  /** It is 0 for a block of the kernel's own. */
  callerOf(block: number): number {
    return this.callers[indexOf(block)];
  }

  /** The caller of each block that the modules hold. */
  *allCallers(): Generator<number> {
    for (let index = 0; index < this.top / MARGIN; index++)
      if (this.callers[index]) yield this.callers[index];
  }

  free(address: number): void {
    if (address === 0) return;
    const size = this.sizeOf(address);
    if (size === undefined) throw new Oops(this.badFree(address));
    const slot = slotFor(size);
    this.mark(address, size, Shadow.freed);
    this.sizes[indexOf(address)] = this.callers[indexOf(address)] = 0;
    this.allocated -= slot;
    this.freeSlots.set(slot, (this.freeSlots.get(slot) ?? new Queue()).add(address));
  }

  /** What is wrong with an access to the heap, if anything. */
  check(address: number, length: number, access: Access): Problem | undefined {
    if (length === 4 && this.memory.read32(shadowOf(address)) === ALLOCATED_WORD) return undefined;
    const shadow = this.memory.peek(shadowOf(address), Math.min(length, HEAP.start + HEAP.size - address));
    if (!shadow) return undefined;
    if (access === 'write') this.giveValues(address, shadow);
    let good = 0;
    while (good < shadow.length && shadow[good] & (Shadow.allocated | Shadow.unset)) good++;
    if (good === shadow.length) return undefined;
    if (shadow[good] === Shadow.freed)
      return {
        kind: 'freed-pointer',
        message: `The module ${VERBS[access]} ${hex(address)}, in memory that has been freed.`,
        remedy: 'Free a block only after its last use, and stop the threads and timers that use it first.',
      };
    return {
      kind: 'kernel-overflow',
      message: `The module ${VERBS[access]} memory outside the block that it allocated (${length} bytes at ${hex(address)}).`,
      remedy: 'Check the index or the length against the size given to kmalloc.',
    };
  }

  /** `shadow` is a copy of that of the bytes. */
  private giveValues(address: number, shadow: Uint8Array): void {
    let hasChanged = false;
    for (let index = 0; index < shadow.length; index++) {
      if (shadow[index] !== Shadow.unset) continue;
      shadow[index] = Shadow.allocated;
      hasChanged = true;
    }
    if (hasChanged) this.memory.poke(shadowOf(address), shadow);
  }

  private badFree(address: number): Problem {
    const isFreed = [...this.freeSlots.values()].some((slots) => slots.has(address));
    return {
      kind: 'freed-pointer',
      message: isFreed
        ? `The module frees ${hex(address)} a second time.`
        : `The module frees ${hex(address)}, which kmalloc did not give.`,
      remedy: 'Free each block once, with the pointer that kmalloc returned.',
    };
  }

  private findSlot(slot: number): number {
    const free = this.freeSlots.get(slot);
    const start = Math.ceil(this.top / slot) * slot;
    if (((free?.size ?? 0) - 1) * slot < QUARANTINE && start + slot <= HEAP.size) {
      this.top = start + slot;
      return HEAP.start + start;
    }
    return free?.take() ?? 0;
  }

  private mark(address: number, length: number, state: number): void {
    this.memory.fill(shadowOf(address), length, state);
  }
}

const slotFor = (size: number): number =>
  size > MAX_ALLOCATED ? size : 1 << (32 - Math.clz32(size + MARGIN - 1));
const indexOf = (block: number): number => (block - HEAP.start) / MARGIN;
const shadowOf = (address: number): number => address - HEAP.start + SHADOW.start;
