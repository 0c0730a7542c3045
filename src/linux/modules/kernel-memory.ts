import { bytesOfWords, type Memory, PAGE_SIZE } from '../../cpu/index.js';
import type { AddressSpace } from '../../emulator/address-space.js';
import { viewOf } from '../user-memory.js';
import type { Heap } from './heap.js';
import type { IoMappings } from './io-mappings.js';
import { HEAP, IO, isIn, MODULES } from './layout.js';
import { badAddress, Oops, type Report, userPointer } from './mistakes.js';

/** A module's strings have no encoding, so here each byte is one character. */
export const charactersOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
export const bytesOfCharacters = (text: string): Uint8Array =>
  Uint8Array.from(text, (character) => character.charCodeAt(0));

/** Memory as the kernel's functions use it for a module. They make the same checks as the module's own code. */
export class KernelMemory {
  constructor(
    private readonly memory: Memory,
    private readonly bus: AddressSpace,
    private readonly heap: Heap,
    private readonly io: IoMappings,
    private readonly report: Report,
    /** The line that allocated a block. */
    private readonly originOf: (block: number) => string,
  ) {}

  /** For an access that works: reports it if it is a mistake, and spends its time if it crosses a bridge. */
  check(address: number, length: number, access: 'read' | 'write'): void {
    if (length === 0) return;
    if (isIn(IO, address)) this.io.spendOn(address, length);
    const isUsers = address < MODULES.start && this.memory.allows(address, length, access);
    const problem = isUsers
      ? userPointer(access)
      : isIn(HEAP, address) && this.heap.check(address, length, access);
    if (problem) this.report(problem);
  }

  /** For bytes whose values matter. Merely copying bytes that have no value is no mistake. */
  use(address: number, length: number, isText = false): void {
    const block = this.heap.unsetBlockOf(address, length);
    if (block === undefined) return;
    const what = isText && address > block ? 'expects a text to end at' : 'uses';
    this.report({
      kind: 'unset-memory',
      message: `The module ${what} byte ${address - block} of the block from ${this.originOf(block)}, which nothing has written. It is 0 here, and on the board it holds whatever was there before.`,
      remedy: 'Allocate it with kzalloc, kcalloc or vzalloc, or give it a value first.',
    });
  }

  read(address: number, length: number): Uint8Array {
    if (this.hasRegisters(address, length)) return this.readRegisters(address, length);
    const bytes = this.memory.read(address, length) ?? this.crash(address, length, 'read');
    this.check(address, length, 'read');
    return bytes;
  }

  write(address: number, bytes: Uint8Array): void {
    if (this.hasRegisters(address, bytes.length)) this.writeRegisters(address, bytes);
    else if (this.memory.write(address, bytes)) this.check(address, bytes.length, 'write');
    else this.crash(address, bytes.length, 'write');
  }

  /** A length that is far too large crashes before that many bytes are made. */
  fill(address: number, length: number, value: number): void {
    if (length === 0) return;
    if (!this.memory.allows(address, length, 'write')) this.physicalOf(address, length, 'write');
    this.write(address, new Uint8Array(length).fill(value));
  }

  word(address: number): number {
    const word = this.memory.read32(address);
    if (word === undefined) return viewOf(this.read(address, 4)).getUint32(0, true);
    this.check(address, 4, 'read');
    return word;
  }

  words(address: number, count: number): number[] {
    const words: number[] = [];
    for (let index = 0; index < count; index++) words.push(this.word(address + 4 * index));
    return words;
  }

  setWords(address: number, ...words: number[]): void {
    if (this.memory.writeWords(address, words)) this.check(address, 4 * words.length, 'write');
    else this.write(address, bytesOfWords(words));
  }

  long(address: number): bigint {
    return viewOf(this.read(address, 8)).getBigInt64(0, true);
  }

  /** Stores the lowest `size` bytes. */
  setNumber(address: number, size: number, value: bigint): void {
    this.write(
      address,
      Uint8Array.from({ length: size }, (_, index) => Number((value >> BigInt(8 * index)) & 0xffn)),
    );
  }

  /**
   * The characters before the first zero, and at most `most` of them. A function that may stop sooner gives `needsEnd`,
   * which says whether it would reach that zero.
   */
  text(
    address: number,
    most: number = Number.POSITIVE_INFINITY,
    needsEnd?: (text: string) => boolean,
  ): string {
    let length = 0;
    while (length < most) {
      const at = address + length;
      const piece = this.memory.read(at, Math.min(256, PAGE_SIZE - (at % PAGE_SIZE), most - length));
      const end = (piece ?? this.crash(at, 1, 'read')).indexOf(0);
      if (end >= 0) {
        const text = charactersOf(this.read(address, length + end + 1)).slice(0, -1);
        if (needsEnd?.(text) ?? true) this.use(at + end, 1, true);
        return text;
      }
      length += piece?.length ?? 0;
    }
    return charactersOf(this.read(address, length));
  }

  setText(address: number, text: string): void {
    this.write(address, bytesOfCharacters(`${text}\0`));
  }

  private hasRegisters(address: number, length: number): boolean {
    return isIn(IO, address) && !this.memory.allows(address, length, 'write');
  }

  private readRegisters(address: number, length: number): Uint8Array {
    const physical = this.physicalOf(address, length, 'read');
    const width = (physical | length) % 4 === 0 ? 4 : 1;
    const values = Array.from({ length: length / width }, (_, index) =>
      this.bus.read(physical + width * index, width),
    );
    return width === 4 ? bytesOfWords(values) : Uint8Array.from(values);
  }

  private writeRegisters(address: number, bytes: Uint8Array): void {
    const physical = this.physicalOf(address, bytes.length, 'write');
    const width = (physical | bytes.length) % 4 === 0 ? 4 : 1;
    for (let at = 0; at < bytes.length; at += width)
      this.bus.write(physical + at, width === 4 ? viewOf(bytes).getUint32(at, true) : bytes[at], width);
  }

  private physicalOf(address: number, length: number, access: 'read' | 'write'): number {
    return this.io.physicalOf(address, length) ?? this.crash(address, length, access);
  }

  private crash(address: number, length: number, access: 'read' | 'write'): never {
    throw new Oops(badAddress(address + reachable(this.memory, address, length, access), access));
  }
}

/** How many bytes from `address` on allow the access, up to `length`. */
export function reachable(memory: Memory, address: number, length: number, access: 'read' | 'write'): number {
  let end = address;
  while (end < address + length && memory.allows(end, 1, access)) end += PAGE_SIZE - (end & (PAGE_SIZE - 1));
  return Math.min(end - address, length);
}
