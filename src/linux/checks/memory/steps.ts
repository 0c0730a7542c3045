import { LR, type Memory, SP } from '../../../cpu/index.js';
import { itStateAfter } from '../../../cpu/isa/decode.js';
import { Slot } from '../../../cpu/layout.js';
import type { Instruction } from '../../../cpu/meaning/instruction.js';
import { compute, type Value } from '../../../cpu/meaning/value.js';
import type { Image } from '../../symbols/image.js';
import { decodeAt } from '../../symbols/tracer.js';

/** A value that the code computes: `base` plus `offset`. Values with the same base and offset are equal. */
export interface Sum {
  readonly base: number;
  readonly offset: number;
}

/** The bases that have a meaning. gcc keeps arrays, and variables whose address is taken, in the `guarded` part of a frame. */
export const Base = { constant: 0, frame: 1, guarded: 2, shadow: 3, firstOther: 4 } as const;

/** An instruction of the user's own code, with what `followValues` has found out about it. */
export class Step {
  /** Of its load or store. */
  address: Sum | undefined;
  /** A load: its value is computed with, and not only copied. */
  isUsed = false;
  /** A load: the same place of the frame has been stored on every path to here. */
  followsStore = false;
  /** A load, and the store that puts a value which depends on it back at the same address. */
  isUpdate = false;
  /** A store: no load that `mayBeUnset` can read its bytes. */
  isUntested = false;
  /** It is there only for the checks. */
  isInstrumentation = false;
  /** The steps that read a register which this one has written. */
  readonly users: Step[] = [];
  /** By how many bytes it lowers sp, if it does nothing else. */
  reserves = 0;
  /** A call: r0, if that is a constant. */
  argument: number | undefined;
  /** A branch or a call: its location, unless that is computed. */
  readonly target: number | undefined;
  readonly isCall: boolean;

  constructor(
    readonly location: number,
    readonly instruction: Instruction,
  ) {
    const branch = instruction.writes.find(({ slot }) => slot === Slot.location);
    this.target = branch && resultOf(branch.value, (slot) => (slot === Slot.location ? location : undefined));
    this.isCall = instruction.branches && instruction.writes.some(({ slot }) => slot === LR) && !this.isLoad;
  }

  get isLoad(): boolean {
    return this.instruction.transfers[0]?.kind === 'load';
  }

  get isStore(): boolean {
    return this.instruction.transfers.at(-1)?.kind === 'store';
  }

  /** Whether it is a load that would be a mistake if its bytes had no value. */
  get mayBeUnset(): boolean {
    return this.isUsed && !this.followsStore && !this.isInstrumentation;
  }

  /** Whether the next instruction can run after it. */
  get goesOn(): boolean {
    return !this.instruction.branches || this.isCall || this.instruction.condition !== undefined;
  }

  /** The jump of a `switch`. Any other computed jump is a return. */
  get isTableJump(): boolean {
    const { branches, name, transfers } = this.instruction;
    if (!branches || this.isCall || this.target !== undefined) return false;
    return transfers.length > 0 ? this.address?.base !== Base.frame : name !== 'bx' && name !== 'mov';
  }
}

/** The instructions from a location up to the address `end`, without the data between them. */
export function decodeSteps(memory: Memory, image: Image, start: number, end: number): Step[] {
  const steps: Step[] = [];
  const thumb = start & 1;
  for (let location = start, itState = 0; location - thumb < end; ) {
    const isData = image.contentAt(location - thumb) === 'data';
    const instruction = isData ? undefined : decodeAt(memory, location, itState);
    if (instruction) steps.push(new Step(location, instruction));
    location += instruction?.size ?? (thumb ? 2 : 4);
    itState = instruction ? itStateAfter(instruction, itState) : 0;
  }
  return steps;
}

/** The value of an expression, if it needs no load and only the slots that are known. */
export function resultOf(value: Value, slotOf: (slot: number) => number | undefined): number | undefined {
  const { kind, number, a, b, c } = value;
  if (kind === 'constant') return number;
  if (kind === 'slot') return slotOf(number);
  const first = kind === 'loaded' ? undefined : resultOf(a, slotOf);
  if (kind === 'loaded' || first === undefined) return undefined;
  if (kind === 'select') return resultOf(first ? b : c, slotOf);
  const second = resultOf(b, slotOf);
  return second === undefined ? undefined : compute(kind, first, second);
}

/** Whether an address is sp, or else `register`, plus something. */
export const readsStack = ({ kind, number, a }: Value, register = SP): boolean =>
  kind === 'slot' ? number === register : kind !== 'constant' && kind !== 'loaded' && readsStack(a, register);
