import { decodeAt, itStateAfter } from '../isa/decode.js';
import type { Instruction } from '../meaning/instruction.js';
import { Probe } from '../probes.js';
import { Lowering } from './lowering.js';

/** The numbers at the start of a template. Its cells follow, as `Lowering` gives them. */
export const Template = { end: 0, size: 1, cycles: 2, nextItState: 3, ending: 4, cells: 5 } as const;
export const Ending = { none: 0, branch: 1, trap: 2 } as const;

/**
 * What a block needs to know of each encoding, with its micro-operations. A large program has a hundred thousand
 * encodings, so they are kept as numbers, and the objects of their meanings are thrown away.
 */
export class Templates {
  /** It is replaced when it grows. */
  numbers = new Int32Array(1 << 14);
  private length = 0;
  private readonly lowering = new Lowering();
  /** By the IT state and the lowest two bits of the location, and then by the encoding and its probe. */
  private readonly starts: (Map<number | string, number> | undefined)[] = new Array(1024).fill(undefined);

  /** The start of the template in `numbers`. Give the instruction if it has already been decoded. */
  find(encoding: number, location: number, itState: number, probe: number, decoded?: Instruction): number {
    const kind = (itState << 2) | (location & 3);
    const key = probe === 0 ? encoding : `${encoding} ${probe}`;
    this.starts[kind] ??= new Map();
    let start = this.starts[kind].get(key);
    if (start === undefined) {
      start = this.add(decoded ?? decodeAt(encoding, location, itState), location, itState, probe);
      this.starts[kind].set(key, start);
    }
    return start;
  }

  clear(): void {
    this.starts.fill(undefined);
    this.length = 0;
  }

  private add(instruction: Instruction, location: number, itState: number, probe: number): number {
    const count = this.lowering.lower(instruction, location & 3, probe);
    const start = this.length;
    this.length += Template.cells + count;
    if (this.length > this.numbers.length) this.grow();
    const { numbers } = this;
    numbers[start + Template.end] = this.length;
    numbers[start + Template.size] = instruction.size;
    numbers[start + Template.cycles] = probe & Probe.free ? 0 : instruction.cycles;
    numbers[start + Template.nextItState] = itStateAfter(instruction, itState);
    numbers[start + Template.ending] = instruction.trap
      ? Ending.trap
      : instruction.branches
        ? Ending.branch
        : Ending.none;
    for (let i = 0; i < count; i++) numbers[start + Template.cells + i] = this.lowering.numbers[i];
    return start;
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.numbers.length);
    larger.set(this.numbers);
    this.numbers = larger;
  }
}
