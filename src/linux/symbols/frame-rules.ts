import { LR, type Memory, SP } from '../../cpu/index.js';
import { CONSTANT, IP, isRegister, type State, type Term, trace } from './tracer.js';

/** The frame pointers of Thumb and of ARM code. */
export const R7 = 7;
export const R11 = 11;

/** In place of an offset: the value is still in its register, or it is not known. No word lies at these. */
export const IN_REGISTER = 1;
const LOST = 3;

/** How to get a caller's registers from those at one location of the function that it called. */
export interface FrameRule {
  /** sp, r7 or r11. The other numbers are offsets from its value. */
  readonly base: number;
  /** The caller's sp. */
  readonly end: number;
  /** Where lr, r7 and r11 are saved. */
  readonly returnAt: number;
  readonly r7At: number;
  readonly r11At: number;
}

/** For code that has not changed the stack. */
export const NO_FRAME: FrameRule = {
  base: SP,
  end: 0,
  returnAt: IN_REGISTER,
  r7At: IN_REGISTER,
  r11At: IN_REGISTER,
};

const MAX_FUNCTION_INSTRUCTIONS = 30_000;
/** A function that draws a picture can be thousands of calls in a row. With a frame pointer, its start tells enough. */
const ENOUGH_INSTRUCTIONS = 300;
const MAX_INSTRUCTIONS_TO_RETURN = 2000;
const MAX_RETURNS = 3;
/** In instructions, at most. */
const PROLOGUE_AND_EPILOGUE = 10;

/** From the terms for the caller's registers. */
function ruleOf(
  sp: Term | undefined,
  returnAddress: Term | undefined,
  r7: Term | undefined,
  r11: Term | undefined,
): FrameRule | undefined {
  if (!sp || sp.isLoaded || ![R7, R11, SP].includes(sp.base)) return undefined;
  const placeOf = (term: Term | undefined, register: number): number => {
    if (isRegister(term, register)) return IN_REGISTER;
    return term?.isLoaded && term.base === sp.base && term.offset % 4 === 0 ? term.offset | 0 : LOST;
  };
  const returnAt = placeOf(returnAddress, LR);
  if (returnAt === LOST) return undefined;
  return { base: sp.base, end: sp.offset | 0, returnAt, r7At: placeOf(r7, R7), r11At: placeOf(r11, R11) };
}

/** What a function has done to the stack at each of its locations, found by following it from its start. */
export class FunctionFrames {
  private readonly states = new Map<number, State>();
  private tableJump: State | undefined;
  /** The last state that was reached, if the rest of a long function was not followed. */
  private body: State | undefined;
  /** The registers from which the frame is found, the most trusted first. */
  private readonly bases: readonly number[];

  constructor(memory: Memory, start: number, end: number | undefined) {
    for (const { state, leaves } of trace(memory, start, end, MAX_FUNCTION_INSTRUCTIONS)) {
      if (!leaves) this.states.set(state.location, state);
      else if (state.registers[SP]?.offset !== 0) this.tableJump ??= state;
      if (this.states.size !== ENOUGH_INSTRUCTIONS || leaves || !this.keepsFramePointer(state)) continue;
      this.body = state;
      break;
    }
    // A frame pointer stays right after `alloca`, and after a call to assembly that returns with a wrong SP.
    const states = [...this.states.values()];
    const usesAlloca = states.some(({ registers, previous = 0 }) => {
      const before = this.states.get(previous + (start & 1))?.registers;
      const isSetFromR7 = before && registers[SP] === before[R7] && registers[SP] !== before[SP];
      return isSetFromR7 || !registers[SP];
    });
    const pointers = [R7, R11].filter((register) => usesAlloca || isFramePointer(states, register));
    this.bases = [...pointers, SP, R7, R11];
  }

  at(location: number): FrameRule | undefined {
    return ruleSinceStart(this.states.get(location), this.bases);
  }

  /** The cases of a `switch` are reached through a table, which is not followed. The stack is as it was at the jump. */
  get inSwitch(): FrameRule | undefined {
    return ruleSinceStart(this.tableJump, this.bases);
  }

  /** For the part of a long function that was not followed, apart from its epilogue. */
  get inBody(): FrameRule | undefined {
    return ruleSinceStart(this.body, this.bases);
  }

  private keepsFramePointer({ registers }: State): boolean {
    const states = [...this.states.values()];
    return [R7, R11].some((register) => registers[register]?.base === SP && isFramePointer(states, register));
  }
}

/** Whether a register points to one place of the stack, from the function's prologue to its epilogue. */
function isFramePointer(states: readonly State[], register: number): boolean {
  const offsets = states.flatMap(({ registers: { [register]: term } }) =>
    term?.base === SP && !term.isLoaded ? term.offset : [],
  );
  const steady = offsets.filter((offset) => offset === offsets[0]).length;
  return steady > 0 && steady >= states.length - PROLOGUE_AND_EPILOGUE;
}

function ruleSinceStart(state: State | undefined, bases: readonly number[]): FrameRule | undefined {
  if (!state) return undefined;
  const { registers } = state;
  const base = bases.find((register) => registers[register]?.base === SP && !registers[register].isLoaded);
  if (base === undefined) return undefined;
  const depth = (registers[base] as Term).offset;
  const stackTop = registers[SP]?.offset ?? Number.NEGATIVE_INFINITY;
  const find = (register: number): Term | undefined => {
    // A saved copy is more certain than the register, which another path to here may have changed. The first copy is
    // the one that the function's start made.
    let saved: Term | undefined;
    for (let store = state.stores; store; store = store.earlier) {
      const { address, value } = store;
      if (address.base === SP && address.offset >= stackTop && value?.base === register)
        saved = { base, offset: address.offset - depth, isLoaded: true };
    }
    return saved ?? (isRegister(registers[register], register) ? registers[register] : undefined);
  };
  return ruleOf({ base, offset: -depth }, find(LR), find(R7), find(R11));
}

/** Rules found by following the code from a location to its returns. This needs no symbols. */
export function* rulesFromReturns(
  memory: Memory,
  location: number,
  end: number | undefined,
): Generator<FrameRule> {
  let found = 0;
  for (const { state, leaves } of trace(memory, location, end, MAX_INSTRUCTIONS_TO_RETURN)) {
    if (!leaves) continue;
    const { [R7]: r7, [R11]: r11, [SP]: sp, [LR]: lr } = state.registers;
    // A jump through a fixed address or IP goes on to a shared library, which then returns for this function.
    const returnAddress = leaves.target?.base === CONSTANT || leaves.target?.base === IP ? lr : leaves.target;
    const rule = ruleOf(sp, returnAddress, r7, r11);
    if (!rule) continue;
    yield rule;
    if (++found === MAX_RETURNS) return;
  }
}
