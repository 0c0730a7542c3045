/**
 * Probes let a checker see the accesses that may be mistakes, and no others.
 *
 * What stays true: a probe changes no register and no memory of the program, and takes none of the board's time. The
 * processor makes a quick test by itself, whichever way code is run, and calls the `Inspector` only when that test fails.
 */
import { KERNEL_START, Slot } from './layout.js';
import type { Instruction } from './meaning/instruction.js';
import type { Memory } from './memory.js';
import type { Shadow } from './shadow.js';

/** Bits, which an instruction gets when it is decoded. All that use tags need a memory that has them. */
export const Probe = {
  /** The instruction is a part of the instrumentation, and takes no cycles. */
  free: 1,
  /** Tells of an access to a byte that the `Shadow` forbids. */
  bounds: 2,
  /** Tells of an access below the kernel's addresses. */
  kernel: 4,
  /** Tells of a load whose bytes are all tagged as having no value. Any store removes that tag. */
  unset: 8,
  /** Tells of a load from a word that has a stamp, unless the thread is among its `Stamp.readers`. */
  read: 16,
  /** Tells of a store, unless the word has the thread's stamp and `Stamp.updated`. */
  update: 32,
  /** Tells of a store, unless the word has the thread's stamp, with or without `Stamp.updated`. */
  overwrite: 64,
  /** No load with `unset` reads the bytes of this store, so it need not remove their tags. */
  untested: 128,
  /** The instruction lowers sp, and tags the new bytes as having no value. Their number is above these bits. */
  reserve: 256,
} as const;
export const RESERVED_SHIFT = 9;
/** An instruction has at most one of these. They fail in correct programs too, whenever threads take turns. */
export const OF_STAMPS = Probe.read | Probe.update | Probe.overwrite;
export const OF_TAGS = Probe.unset | OF_STAMPS;

/** Of a transfer of several words, only the first has its tags tested. */
export const probeOfWord = (probe: number, index: number): number =>
  index === 0 ? probe : probe & (Probe.bounds | Probe.kernel);

/** Parts of a word's stamp. Only an `Inspector` changes stamps, and it gives the other bits their meaning. */
export const Stamp = { readers: 0xffff, updated: 1 << 31 } as const;

export interface Inspector {
  probeOf(location: number, instruction: Instruction): number;
  /** Called before the access, with exact registers. `probe` is the one bit whose test has failed. */
  notice(probe: number, address: number, size: number, isStore: boolean): void;
}

/** The inspectors of a processor, and the tests of probes as the interpreter makes them. */
export class Probes {
  program: Inspector | undefined;
  kernel: Inspector | undefined;

  constructor(
    private readonly memory: Memory,
    readonly shadow: Shadow,
    private readonly slots: Int32Array,
  ) {}

  inspects(location: number): boolean {
    return this.inspectorAt(location) !== undefined;
  }

  of(location: number, instruction: Instruction): number {
    return this.inspectorAt(location)?.probeOf(location >>> 0, instruction) ?? 0;
  }

  get tagDistance(): number {
    return this.memory.tagDistance;
  }

  /** For an access that lies at `host` in the WebAssembly memory. Returns whether a test failed, apart from those of stamps. */
  test(probe: number, address: number, size: number, isStore: boolean, host: number): boolean {
    const { view, tagDistance } = this.memory;
    let failed = 0;
    if (probe & Probe.bounds && this.shadow.forbids(address + size - 1)) failed |= Probe.bounds;
    if (probe & Probe.kernel && address >>> 0 < KERNEL_START) failed |= Probe.kernel;
    if (probe & Probe.unset) {
      const tags = view.getInt32(host + tagDistance, true);
      if (~tags << (32 - 8 * size) === 0) failed |= Probe.unset;
    }
    if (probe & OF_STAMPS) {
      const stamp = view.getInt32((host & ~3) + 2 * tagDistance, true);
      const own = this.slots[Slot.stamp];
      if (stamp !== 0 && (stamp & own & Stamp.readers) === 0) failed |= probe & Probe.read;
      if (stamp !== (own | Stamp.updated)) failed |= probe & Probe.update;
      if ((stamp & ~Stamp.updated) !== own) failed |= probe & Probe.overwrite;
    }
    for (let left = failed; left !== 0; left &= left - 1) this.notice(left & -left, address, size, isStore);
    return (failed & ~OF_STAMPS) !== 0;
  }

  notice(probe: number, address: number, size: number, isStore: boolean): void {
    this.inspectorAt(this.slots[Slot.location])?.notice(probe, address >>> 0, size, isStore);
  }

  /** After an instruction with `Probe.reserve`. */
  reserve(probe: number, sp: number): void {
    this.memory.tags?.setUnset(sp >>> 0, probe >>> RESERVED_SHIFT, true);
  }

  private inspectorAt(location: number): Inspector | undefined {
    return location >>> 0 < KERNEL_START ? this.program : this.kernel;
  }
}
