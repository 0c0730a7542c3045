import { checkRange } from '../common/errors.js';
import { WASM_PAGE_SIZE } from '../common/wasm.js';
import { copyFew, fillFew } from './few-bytes.js';
import { Frames } from './frames.js';
import {
  Entry,
  FIRST_FRAME,
  PAGE_BITS,
  PAGE_COUNT,
  PAGE_SIZE,
  READ_TABLE,
  WRITE_TABLE,
  ZERO_FRAME,
} from './layout.js';
import type { Access, FaultCause } from './stop.js';
import { Tags } from './tags.js';

/** The same bits as Linux's PROT_*. As on the board, a page with any of them can be read. */
export const Protection = { none: 0, read: 1, write: 2, execute: 4 } as const;

export const DEFAULT_MEMORY_LIMIT = 256 * 2 ** 20;
const MAX_MEMORY_LIMIT = 2 ** 30;
const MAX_EXTERNAL_SIZE = 2 ** 29;

/** In bytes. */
export type AccessSize = 1 | 2 | 4;

/**
 * What stands behind a device page. Values are unsigned, and accesses are aligned. During a call the
 * thread's registers and `cpu.cycles` are exactly as before the instruction, and the handler may call
 * `cpu.spend`, `cpu.stopBeforeAccess` and `cpu.stopAfterAccess`. It must not change registers or mappings.
 */
export interface Device {
  read(physicalAddress: number, size: AccessSize): number;
  write(physicalAddress: number, size: AccessSize, value: number): void;
}

/** `offset` is in `Memory.external`. The thread's registers are as for a `Device`. */
export type ExternalStoreListener = (offset: number, size: AccessSize, value: number) => void;

export interface DevicePage {
  readonly device: Device;
  readonly physicalAddress: number;
}

// A page's flags are its protection and these bits.
const ANY_PROTECTION = 7;
const MAPPED = 8;
const DEVICE = 16;

const NEEDED = { read: ANY_PROTECTION, write: Protection.write, execute: Protection.execute } as const;

/**
 * A 32-bit address space of 4 KiB pages. A page takes up storage only from its first write, so large
 * reservations and untouched stacks are free. Methods that change mappings take a page-aligned address,
 * and round the length up to whole pages.
 */
export class Memory {
  /** The bytes that `mapExternal` shows. They belong to no mapping, and others may change them at any time. */
  readonly external: Uint8Array;
  readonly tags: Tags | undefined;
  /** @internal From a byte to its tag, and from there to its stamp. It is 0 without tags. */
  readonly tagDistance: number;
  /** @internal The offset of the first frame of external memory. */
  readonly firstExternalFrame: number;
  /** @internal */
  readonly wasm: WebAssembly.Memory;
  /** @internal All of the WebAssembly memory. It never grows, so views of it stay valid. */
  readonly view: DataView;
  /** @internal Called with a range whose instructions may have changed. */
  onCodeChange: (address: number, length: number) => void = () => {};
  /** @internal Whether accesses to a page must always take the slow path. */
  isWatched: (page: number) => boolean = () => false;

  /** @internal See `followExternalStores`. */
  onExternalStore: ExternalStoreListener | undefined;

  private readonly bytes: Uint8Array;
  private readonly readTable: Int32Array;
  private readonly writeTable: Int32Array;
  private readonly flags = new Uint8Array(PAGE_COUNT);
  /** The offset of each page's frame, or 0 until it is written. */
  private readonly frames = new Int32Array(PAGE_COUNT);
  private readonly devicePages = new Map<number, DevicePage>();
  /** What an access costs, for each frame of external memory. */
  private readonly externalCycles: Uint16Array;
  /** The pages through which external memory has been written at full speed. */
  private readonly fastExternalPages = new Set<number>();
  private readonly pool: Frames;

  /**
   * @param limit The most bytes that written pages may take up: at most 1 GiB, which the board has.
   * @param externalSize The length of `external`, in whole pages. It does not count against the limit.
   */
  constructor(
    readonly limit: number = DEFAULT_MEMORY_LIMIT,
    externalSize = 0,
    hasTags = false,
  ) {
    checkRange('The memory limit', limit, PAGE_SIZE, MAX_MEMORY_LIMIT);
    checkRange('The size of external memory', externalSize, 0, MAX_EXTERNAL_SIZE);
    this.firstExternalFrame = FIRST_FRAME + Math.ceil(limit / PAGE_SIZE) * PAGE_SIZE;
    const planeSize = Math.ceil((this.firstExternalFrame + externalSize) / WASM_PAGE_SIZE);
    const size = hasTags ? 3 * planeSize : planeSize;
    this.wasm = new WebAssembly.Memory({ initial: size, maximum: size });
    const { buffer } = this.wasm;
    this.view = new DataView(buffer);
    this.tagDistance = hasTags ? planeSize * WASM_PAGE_SIZE : 0;
    this.tags = hasTags ? new Tags(buffer, this.tagDistance, this.hostOf) : undefined;
    this.bytes = new Uint8Array(buffer);
    this.pool = new Frames(Math.ceil(limit / PAGE_SIZE), (frame) => {
      this.bytes.fill(0, frame, frame + PAGE_SIZE);
      this.tags?.clearFrame(frame);
    });
    this.external = new Uint8Array(buffer, this.firstExternalFrame, externalSize);
    this.externalCycles = new Uint16Array(externalSize / PAGE_SIZE);
    this.readTable = new Int32Array(buffer, READ_TABLE, PAGE_COUNT);
    this.writeTable = new Int32Array(buffer, WRITE_TABLE, PAGE_COUNT);
  }

  /** The bytes that count against the limit. */
  get used(): number {
    return this.pool.count * PAGE_SIZE;
  }

  /** Maps pages of zeros, in place of whatever was there. */
  map(address: number, length: number, protection: number): void {
    this.unmap(address, length);
    this.flags.fill(MAPPED | (protection & ANY_PROTECTION), ...pagesOf(address, length));
  }

  /** Maps pages whose accesses call `device`. The byte at `address` has `physicalAddress`. */
  mapDevice(
    address: number,
    length: number,
    protection: number,
    device: Device,
    physicalAddress: number,
  ): void {
    this.map(address, length, protection);
    const [first, end] = pagesOf(address, length);
    for (let page = first; page < end; page++) {
      this.flags[page] |= DEVICE;
      this.devicePages.set(page, { device, physicalAddress: physicalAddress + (page - first) * PAGE_SIZE });
    }
  }

  /**
   * Maps the pages of `external` from `offset` on. Any number of mappings may show the same page. An instruction spends
   * `accessCycles` more for each byte, halfword or word that it moves there, and none can be fetched from there.
   */
  mapExternal(
    address: number,
    length: number,
    protection: number,
    offset: number,
    accessCycles: number,
  ): void {
    checkRange('The cycles of an access to external memory', accessCycles, 0, Entry.accessCycles);
    this.map(address, length, protection);
    const [first, end] = pagesOf(address, length);
    for (let page = first; page < end; page++)
      this.frames[page] = this.firstExternalFrame + offset + (page - first) * PAGE_SIZE;
    this.externalCycles.fill(accessCycles, ...pagesOf(offset, length));
  }

  /** Tells of each instruction's store to external memory, before it is made. Those stores then take the slow path. */
  followExternalStores(listener: ExternalStoreListener | undefined): void {
    this.onExternalStore = listener;
    for (const page of this.fastExternalPages) this.closeFastPath(page);
    this.fastExternalPages.clear();
  }

  unmap(address: number, length: number): void {
    this.changePages(address, length, (page) => {
      this.releaseFrame(page);
      if (this.flags[page] & DEVICE) this.devicePages.delete(page);
      this.flags[page] = this.frames[page] = 0;
    });
  }

  /** Returns false, and changes nothing, if a page of the range is not mapped. */
  protect(address: number, length: number, protection: number): boolean {
    if (this.flags.subarray(...pagesOf(address, length)).includes(0)) return false;
    this.changePages(address, length, (page) => {
      this.flags[page] = (this.flags[page] & ~ANY_PROTECTION) | (protection & ANY_PROTECTION);
    });
    return true;
  }

  /** Makes pages zero again and frees their storage, as MADV_DONTNEED does. */
  discard(address: number, length: number): void {
    this.changePages(address, length, (page) => this.releaseFrame(page));
  }

  /** Moves pages without copying, as `mremap` does. The two ranges must not overlap. */
  move(from: number, to: number, length: number): void {
    this.unmap(to, length);
    const distance = (to - from) / PAGE_SIZE;
    this.changePages(from, length, (page) => {
      const devicePage = this.devicePages.get(page);
      if (devicePage) this.devicePages.set(page + distance, devicePage);
      this.devicePages.delete(page);
      this.flags[page + distance] = this.flags[page];
      this.frames[page + distance] = this.frames[page];
      this.flags[page] = this.frames[page] = 0;
    });
  }

  /** The protection of the page that holds `address`, or undefined if it is not mapped. */
  protectionAt(address: number): number | undefined {
    const flags = this.flags[address >>> PAGE_BITS];
    return flags ? flags & ANY_PROTECTION : undefined;
  }

  /** What an access to `address` costs if that is external memory, and otherwise 0. */
  accessCyclesAt(address: number): number {
    const frame = this.frames[address >>> PAGE_BITS];
    return frame >= this.firstExternalFrame ? this.accessCyclesOf(frame) : 0;
  }

  /** Undefined unless the address is in a device page. */
  physicalAddressOf(address: number): number | undefined {
    const page = address < 2 ** 32 ? this.devicePages.get(address >>> PAGE_BITS) : undefined;
    return page && (page.physicalAddress + (address % PAGE_SIZE)) >>> 0;
  }

  /** Whether no page of the range is mapped. */
  isFree(address: number, length: number): boolean {
    return this.flags.subarray(...pagesOf(address, length)).every((flags) => flags === 0);
  }

  /** The highest free range of `length` bytes that lies from `low` up to `high`. */
  findFree(length: number, low: number, high: number): number | undefined {
    const [first, end] = pagesOf(low, high - low);
    let free = 0;
    for (let page = end - 1; page >= first; page--) {
      free = this.flags[page] ? 0 : free + PAGE_SIZE;
      if (free > 0 && free >= length) return page * PAGE_SIZE;
    }
    return undefined;
  }

  /** Copies out what the program could read. Undefined means EFAULT, which a device page also gives. */
  read(address: number, length: number): Uint8Array | undefined {
    return this.allows(address, length, 'read') ? this.peek(address, length) : undefined;
  }

  /** Copies in where the program could write. False means EFAULT or the limit, and nothing is written. */
  write(address: number, bytes: Uint8Array): boolean {
    return this.allows(address, bytes.length, 'write') && this.poke(address, bytes);
  }

  /** `read` for one unsigned word. */
  read32(address: number): number | undefined {
    const host = this.inOneFrame(address, 4, NEEDED.read);
    if (host) return this.view.getUint32(host, true);
    const bytes = this.read(address, 4);
    return bytes && (bytes[0] | (bytes[1] << 8) | (bytes[2] << 16) | (bytes[3] << 24)) >>> 0;
  }

  /** `write` for one word. */
  write32(address: number, value: number): boolean {
    return this.writeWords(address, [value]);
  }

  /** `write` for words. */
  writeWords(address: number, words: readonly number[]): boolean {
    const host = this.inOneFrame(address, 4 * words.length, NEEDED.write);
    if (!host) return this.write(address, bytesOfWords(words));
    for (let index = 0; index < words.length; index++)
      this.view.setInt32(host + 4 * index, words[index], true);
    this.noteWritten(address, host, 4 * words.length);
    return true;
  }

  /** `poke` for bytes that are all the same. */
  fill(address: number, length: number, byte: number): boolean {
    const host = this.inOneFrame(address, length, MAPPED);
    if (!host) return this.poke(address, new Uint8Array(length).fill(byte));
    fillFew(this.bytes, byte, host, length);
    this.noteWritten(address, host, length);
    return true;
  }

  /** Whether the whole range is ordinary memory on which the program may make this access. */
  allows(address: number, length: number, access: Access): boolean {
    return this.isOrdinary(address, length, NEEDED[access]);
  }

  /** `read` whatever the protection, for loaders and debuggers. */
  peek(address: number, length: number): Uint8Array | undefined {
    if (!this.isOrdinary(address, length, MAPPED)) return undefined;
    const copy = new Uint8Array(length);
    for (let done = 0, count = 0; done < length; done += count) {
      const offset = (address + done) & (PAGE_SIZE - 1);
      count = Math.min(length - done, PAGE_SIZE - offset);
      copyFew(
        this.bytes,
        (this.frames[(address + done) >>> PAGE_BITS] || ZERO_FRAME) + offset,
        copy,
        done,
        count,
      );
    }
    return copy;
  }

  /** `write` whatever the protection, for loaders and debuggers. Changed instructions take effect at once. */
  poke(address: number, bytes: Uint8Array): boolean {
    const { length } = bytes;
    if (!this.isOrdinary(address, length, MAPPED)) return false;
    for (let done = 0; done < length; done += PAGE_SIZE - ((address + done) & (PAGE_SIZE - 1)))
      if (!this.commit((address + done) >>> PAGE_BITS)) return false;
    for (let done = 0, count = 0; done < length; done += count) {
      const offset = (address + done) & (PAGE_SIZE - 1);
      const host = this.frames[(address + done) >>> PAGE_BITS] + offset;
      count = Math.min(length - done, PAGE_SIZE - offset);
      copyFew(bytes, done, this.bytes, host, count);
      this.noteWritten(address + done, host, count);
    }
    return true;
  }

  /** @internal The offset of the frame if the access needs no further check, and otherwise 0. */
  fastFrame(address: number, write: boolean): number {
    return Math.max(0, (write ? this.writeTable : this.readTable)[address >>> PAGE_BITS]);
  }

  /** @internal What an access to a frame of external memory costs. */
  accessCyclesOf(frame: number): number {
    return this.externalCycles[(frame - this.firstExternalFrame) >> PAGE_BITS];
  }

  /** @internal The slow path of an access: what stands behind an address, or why it cannot be reached. */
  resolve(address: number, access: Access): number | DevicePage | FaultCause {
    const page = address >>> PAGE_BITS;
    const flags = this.flags[page];
    const needed = access === 'read' ? NEEDED.read : access === 'write' ? NEEDED.write : NEEDED.execute;
    if (!(flags & needed)) return flags ? 'protection' : 'unmapped';
    if (flags & DEVICE) return (access !== 'execute' && this.devicePages.get(page)) || 'protection';
    if (access === 'write' && !this.commit(page)) return 'out-of-memory';
    const frame = this.frames[page] || ZERO_FRAME;
    const isExternal = frame >= this.firstExternalFrame;
    if (access === 'execute') return isExternal ? 'protection' : frame;
    if (isExternal && access === 'write') {
      if (this.onExternalStore) return frame;
      this.fastExternalPages.add(page);
    }
    if (!this.isWatched(page)) {
      const entry = isExternal ? Entry.external | frame | this.accessCyclesOf(frame) : frame;
      (access === 'write' ? this.writeTable : this.readTable)[page] = entry;
    }
    return frame;
  }

  /** @internal Sends the next access to a page through `resolve`. */
  closeFastPath(page: number): void {
    // Reading first keeps the host from committing parts of the tables that were never used.
    if (this.readTable[page]) this.readTable[page] = 0;
    if (this.writeTable[page]) this.writeTable[page] = 0;
  }

  private readonly hostOf = (address: number, commits: boolean): number => {
    const page = address >>> PAGE_BITS;
    if (commits && !this.frames[page] && this.allows(address, 1, 'write')) this.commit(page);
    return this.frames[page] && this.frames[page] + (address & (PAGE_SIZE - 1));
  };

  /** Where a range lies in the WebAssembly memory, if it is within one written page that has a `needed` flag. Otherwise 0. */
  private inOneFrame(address: number, length: number, needed: number): number {
    const page = address >>> PAGE_BITS;
    const offset = address & (PAGE_SIZE - 1);
    const fits = address === address >>> 0 && length > 0 && offset + length <= PAGE_SIZE;
    return fits && this.flags[page] & needed && this.frames[page] ? this.frames[page] + offset : 0;
  }

  /** For bytes within one page. */
  private noteWritten(address: number, host: number, length: number): void {
    this.tags?.fill(host, length);
    if (this.flags[address >>> PAGE_BITS] & Protection.execute) this.onCodeChange(address, length);
  }

  private isOrdinary(address: number, length: number, needed: number): boolean {
    if (length === 0) return true;
    if (!(address >= 0 && length > 0 && address + length <= 2 ** 32)) return false;
    for (let page = address >>> PAGE_BITS; page <= (address + length - 1) >>> PAGE_BITS; page++) {
      if (!(this.flags[page] & needed) || this.flags[page] & DEVICE) return false;
    }
    return true;
  }

  private changePages(address: number, length: number, change: (page: number) => void): void {
    const [first, end] = pagesOf(address, length);
    for (let page = first; page < end; page++) {
      if (!this.flags[page]) continue;
      if (this.flags[page] & Protection.execute) this.onCodeChange(page * PAGE_SIZE, PAGE_SIZE);
      this.closeFastPath(page);
      change(page);
    }
  }

  /** Gives a page a frame of its own, unless that would pass the limit. */
  private commit(page: number): boolean {
    if (this.frames[page]) return true;
    if (this.used + PAGE_SIZE > this.limit) return false;
    this.frames[page] = this.pool.take(page);
    this.closeFastPath(page);
    return true;
  }

  private releaseFrame(page: number): void {
    if (!this.frames[page] || this.frames[page] >= this.firstExternalFrame) return;
    this.pool.free(this.frames[page]);
    this.frames[page] = 0;
  }
}

/** Little-endian, as the program stores them. */
export function bytesOfWords(words: readonly number[]): Uint8Array {
  const bytes = new Uint8Array(4 * words.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = words[index >> 2] >> (8 * (index & 3));
  return bytes;
}

/** The first page of a range, and the page after its last. */
function pagesOf(address: number, length: number): [number, number] {
  if (address % PAGE_SIZE !== 0 || address < 0 || length < 0 || address + length > 2 ** 32) {
    throw new RangeError(`${length} bytes at 0x${address.toString(16)} are not a range of pages`);
  }
  return [address / PAGE_SIZE, Math.ceil((address + length) / PAGE_SIZE)];
}

/** Splits a range at the page boundaries. `done` is the number of bytes before the piece. */
export function forEachPiece(
  address: number,
  length: number,
  visit: (page: number, offset: number, done: number, count: number) => void,
): void {
  for (let done = 0; done < length; ) {
    const offset = (address + done) & (PAGE_SIZE - 1);
    const count = Math.min(length - done, PAGE_SIZE - offset);
    visit((address + done) >>> PAGE_BITS, offset, done, count);
    done += count;
  }
}
