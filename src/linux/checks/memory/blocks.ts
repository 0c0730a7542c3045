import { Queue } from '../../../common/queue.js';
import { GRANULE, type Memory, Poison, type Shadow } from '../../../cpu/index.js';
import { type Backtrace, describePlace } from '../../../findings/findings.js';
import { isScalar, type Type, type Variables } from '../../symbols/variables.js';
import type { Region, SourceLines } from './region.js';

/** The C library's own bytes before a block. */
const HEADER = 8;
/** The library gets a freed block back only after this many bytes were freed later, so that a stale pointer is seen. */
const QUARANTINE = 1 << 20;
/** `realloc` moves every block up to this size, so that a pointer to its old place is seen too. */
const ALWAYS_MOVED = 4096;
/** Tagging a page makes it count against the memory limit, even if the program never uses it. */
const MOST_TAGGED = 1 << 20;
/** A block up to this size is found by trying the addresses at which it could start. */
const NEAR = 4096;
/** What a line assigns a block to, or frees. */
const POINTER = /([a-z_][\w.>[\]-]*)\s*=\s*(?:\([^()]*\)\s*)?\w+\s*\(|\bfree\s*\(\s*([\w.>[\]-]+)\s*\)/i;

export interface Block {
  readonly start: number;
  readonly size: number;
  /** With the unused bytes after it. */
  readonly span: number;
  readonly allocatedAt: Backtrace;
  freedAt: Backtrace | undefined;
}

const isLarge = ({ span }: Block): boolean => span + HEADER >= NEAR;

/** The pointer that a line assigns or frees, and the struct or the array that it points to. */
interface Assignment {
  readonly pointer: string | undefined;
  readonly element: Type | undefined;
}

/** The blocks that `malloc` and its kind have given. board-libraries/checks/heap.c is the other half. */
export class Blocks {
  /** By address. Some are freed, and wait in the quarantine. */
  readonly all = new Map<number, Block>();
  private readonly large = new Set<Block>();
  private readonly assignments = new WeakMap<Backtrace, Assignment>();
  private readonly quarantine = new Queue();
  private quarantinedBytes = 0;
  /** The library must get this block once more, so that it aborts as it would on a board. */
  private freedTwice = 0;

  constructor(
    private readonly memory: Memory,
    private readonly shadow: Shadow,
    private readonly variables: Variables,
    private readonly lineAt: SourceLines,
  ) {}

  /** The bytes from `filled` on have no value yet. */
  add(start: number, size: number, requested: number, filled: number, allocatedAt: Backtrace): void {
    // The library shares the last four bytes with the next block's header.
    const span = requested - 4 - ((requested - 4) % GRANULE);
    const block = { start, size, span, allocatedAt, freedAt: undefined };
    this.all.set(start, block);
    if (isLarge(block)) this.large.add(block);
    this.shadow.mark(start - HEADER, 0, HEADER, Poison.beforeBlock);
    this.shadow.mark(start, size, span, Poison.afterBlock);
    const { tags } = this.memory;
    tags?.clearStamps(start, size);
    tags?.setUnset(start, size, false);
    if (size <= MOST_TAGGED) tags?.setUnset(start + filled, size - filled, true);
  }

  /** Returns the address that the library must now be given, or 0. A wrong one goes there at once, and it aborts. */
  free(start: number, freedAt: Backtrace): number {
    const block = this.all.get(start);
    if (!block) return start;
    if (block.freedAt) {
      this.forget(block);
      this.freedTwice = start;
      return start;
    }
    block.freedAt = freedAt;
    this.shadow.mark(start, 0, block.size, Poison.freed);
    this.quarantine.add(start);
    this.quarantinedBytes += block.span;
    return this.release();
  }

  /** The oldest freed block, if the quarantine is too full, and otherwise 0. */
  release(): number {
    const { freedTwice } = this;
    this.freedTwice = 0;
    if (freedTwice) return freedTwice;
    if (this.quarantinedBytes <= QUARANTINE) return 0;
    const block = this.all.get(this.quarantine.take() ?? 0);
    if (!block?.freedAt) return 0;
    this.quarantinedBytes -= block.span;
    this.forget(block);
    return block.start;
  }

  /** Returns whether `realloc` must move the block. Otherwise it is the library's again. */
  prepareResize(block: Block): boolean {
    if (block.size > ALWAYS_MOVED) this.forget(block);
    return block.size <= ALWAYS_MOVED;
  }

  /** The block that holds an address, or whose unused bytes do. */
  regionAt(address: number): Region | undefined {
    const block = this.blockAt(address);
    if (!block) return undefined;
    const { start, size, allocatedAt, freedAt } = block;
    const { pointer, element } = this.assignmentAt(allocatedAt);
    const related = [
      ...(freedAt ? [{ label: 'It was freed at', backtrace: freedAt }] : []),
      { label: 'It was allocated at', backtrace: allocatedAt },
    ];
    const origin = related[0].backtrace.slice(0, 1).map(describePlace).join();
    const type = element && size % element.size === 0 ? { element, size } : undefined;
    return { name: this.nameOf(block), start, size, type, pointer, origin, related };
  }

  /** Such as `the block of scores`. */
  nameOf({ allocatedAt, freedAt = [] }: Block): string {
    const pointer = this.assignmentAt(freedAt).pointer ?? this.assignmentAt(allocatedAt).pointer;
    return pointer ? `the block of ${pointer}` : 'an allocated block';
  }

  private blockAt(address: number): Block | undefined {
    const holds = (block?: Block): boolean =>
      block !== undefined && address >= block.start - HEADER && address < block.start + block.span;
    const first = address - (address % GRANULE) + HEADER;
    for (let start = first; start > first - NEAR; start -= GRANULE)
      if (holds(this.all.get(start))) return this.all.get(start);
    return [...this.large].find(holds);
  }

  private assignmentAt(backtrace: Backtrace): Assignment {
    const [place] = backtrace;
    let assignment = this.assignments.get(backtrace);
    if (assignment) return assignment;
    const match = place && this.lineAt(place)?.match(POINTER);
    const pointer = match?.[1] ?? match?.[2];
    const target = pointer ? this.variables.named(pointer, place.function)?.type.target?.() : undefined;
    assignment = { pointer, element: target?.size && !isScalar(target) ? target : undefined };
    this.assignments.set(backtrace, assignment);
    return assignment;
  }

  private forget(block: Block): void {
    const { start, span } = block;
    if (isLarge(block)) this.large.delete(block);
    this.all.delete(start);
    this.shadow.mark(start - HEADER, HEADER + span);
  }
}
