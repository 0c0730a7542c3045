/**
 * Follows the values of one function from its first instruction to its last, without running it. That shows which
 * accesses stay in the frame, which loads are only copied, and which stores complete an update such as `count++`.
 *
 * It reads each instruction once. Where paths join, it keeps what they agree on, and at the start of a loop it forgets
 * what the loop may change. The result only chooses probes: the probes themselves see what really happens.
 */
import { LR, type Memory, Protection, SP } from '../../../cpu/index.js';
import { Slot } from '../../../cpu/layout.js';
import type { Transfer } from '../../../cpu/meaning/effects.js';
import { compute, type Value } from '../../../cpu/meaning/value.js';
import { isScalar, type Variable } from '../../symbols/variables.js';
import { Base, readsStack, type Step, type Sum } from './steps.js';

/** gcc stores this, and two more words, at the start of a frame's guarded part. */
export const FRAME_MARK = 0x41b58ab3;
const FRAME_HEADER_BYTES = 12;
const CHANGED_BY_CALLS = [0, 1, 2, 3, 12, LR, ...Array.from({ length: 16 }, (_, s) => Slot.float + s)];
const MOST_LOADS = 8;
/** These pass a value on, as a copy of a struct does. */
const MOVES = /^(v?mov|[us]xt[bh])$/;
/** These set a bit-field, and pass on the other bits. */
const MASKS = /^(bf[ic]|orr|orn|bic|and)$/;

interface Known extends Sum {
  /** The loads that it is computed from. */
  readonly loads: readonly Step[];
  /** The load of which it is still a copy. */
  readonly copyOf?: Step;
  readonly isMasked?: boolean;
  readonly maker?: Step;
}

interface State {
  /** By slot. */
  readonly registers: Map<number, Known>;
  /** What has been stored in the frame, by offset. The value is undefined if it is no longer known. */
  readonly frame: Map<number, Known | undefined>;
}

const NO_LOADS: readonly Step[] = [];
const constant = (offset: number): Known => ({ base: Base.constant, offset, loads: NO_LOADS });
const isEqual = (a: Sum | undefined, b: Sum | undefined): boolean =>
  a?.base === b?.base && a?.offset === b?.offset;
const isFramePart = (value: Sum | undefined): boolean =>
  value?.base === Base.guarded || value?.base === Base.shadow;
const isFlag = (slot: number): boolean => slot >= Slot.negative && slot <= Slot.overflow;
const copy = ({ registers, frame }: State): State => ({
  registers: new Map(registers),
  frame: new Map(frame),
});
const loadsOf = (a: readonly Step[], b: readonly Step[]): readonly Step[] =>
  b.length === 0 || a === b ? a : a.length === 0 ? b : [...new Set([...a, ...b])].slice(-MOST_LOADS);

export const localAt = (locals: readonly Variable[], offset: number): Variable | undefined =>
  locals.find(({ address, type }) => offset >= address && offset < address + type.size);

/**
 * Fills in the steps. `locals` are given for a function that is not optimised. Returns whether the frame is private:
 * apart from its guarded part, only the steps whose address has `Base.frame` can reach it.
 */
export function followValues(memory: Memory, steps: readonly Step[], locals?: readonly Variable[]): boolean {
  const follower = new ValueFollower(memory, steps, locals);
  follower.run();
  return follower.isFramePrivate;
}

class ValueFollower {
  isFramePrivate = true;
  private state: State = { registers: new Map(), frame: new Map() };
  private readonly bases = new Map<string, number>();
  private nextBase: number = Base.firstOther;
  /** The loads whose value has been stored. What is left of it in a register is no argument. */
  private readonly stored = new Set<Step>();
  private frameHeader = Number.NaN;
  private step!: Step;
  private loaded: Known[] = [];
  /** The registers that the step has read. */
  private inputs: Known[] = [];

  constructor(
    private readonly memory: Memory,
    private readonly steps: readonly Step[],
    private readonly locals: readonly Variable[] | undefined,
  ) {}

  run(): void {
    const { steps } = this;
    const loopEnds = new Map<number, number>();
    for (const [index, { location, target, isCall }] of steps.entries())
      if (!isCall && target !== undefined && target <= location) loopEnds.set(target, index);
    const arriving = new Map<number, State>();
    this.state.registers.set(SP, { base: Base.frame, offset: 0, loads: NO_LOADS });
    let [atJump, atTable]: (State | undefined)[] = [];
    let isReached = true;

    for (const [index, step] of steps.entries()) {
      const [other, loopEnd] = [arriving.get(step.location), loopEnds.get(step.location)];
      if (other) this.state = isReached ? this.join(this.state, other) : other;
      else if (!isReached) this.state = copy((loopEnd === undefined && atTable) || atJump || this.state);
      if (loopEnd !== undefined) this.enterLoop(steps.slice(index, loopEnd + 1));
      this.follow(step);
      isReached = step.goesOn;
      if (step.isTableJump) atTable = copy(this.state);
      if (step.isCall || step.target === undefined) continue;
      atJump = copy(this.state);
      const earlier = arriving.get(step.target);
      if (step.target > step.location)
        arriving.set(step.target, earlier ? this.join(earlier, atJump) : atJump);
    }
  }

  private unknown(loads = NO_LOADS): Known {
    return { base: this.nextBase++, offset: 0, loads };
  }

  private baseOf(key: string): number {
    if (!this.bases.has(key)) this.bases.set(key, this.nextBase++);
    return this.bases.get(key) as number;
  }

  /** For values that go where they are not followed. */
  private loseSightOf(a: Sum | undefined, b?: Sum): void {
    if (a?.base === Base.frame || b?.base === Base.frame) this.isFramePrivate = false;
  }

  private either(a: Known | undefined, b: Known | undefined): Known {
    if (a && isEqual(a, b)) return a;
    this.loseSightOf(a, b);
    return this.unknown(loadsOf(a?.loads ?? NO_LOADS, b?.loads ?? NO_LOADS));
  }

  /** Changes the first state. */
  private join(state: State, other: State): State {
    const { registers, frame } = state;
    for (const [slot, value] of registers) registers.set(slot, this.either(value, other.registers.get(slot)));
    for (const [offset, value] of frame) {
      if (other.frame.has(offset)) frame.set(offset, this.either(value, other.frame.get(offset)));
      else frame.delete(offset);
    }
    return state;
  }

  private enterLoop(body: readonly Step[]): void {
    const { registers, frame } = this.state;
    const changed = new Set(body.some(({ isCall }) => isCall) ? CHANGED_BY_CALLS : []);
    for (const { instruction } of body) for (const { slot } of instruction.writes) changed.add(slot);
    for (const [slot, value] of registers)
      if (changed.has(slot) && slot !== SP) registers.set(slot, this.either(value, undefined));
    for (const [offset, value] of frame)
      if (!isFramePart(value) || localAt(this.locals ?? [], offset)) frame.set(offset, undefined);
  }

  private follow(step: Step): void {
    const { instruction } = step;
    const { registers } = this.state;
    const masks = MASKS.test(instruction.name ?? '');
    const passesOn = masks || MOVES.test(instruction.name ?? '');
    this.step = step;
    this.inputs = [];
    if (instruction.condition) this.evaluate(instruction.condition);
    this.useInputs();
    for (const transfer of instruction.transfers) this.transfer(transfer);
    for (const floatStep of instruction.floatSteps) {
      const operands = 'n' in floatStep ? [floatStep.m, floatStep.n] : [floatStep.m];
      const loads = operands.map((slot) => this.read(slot).loads).reduce(loadsOf);
      const words = floatStep.format.bits === 64 && !floatStep.operation.match(/convert|toFixed/) ? 2 : 1;
      for (let word = 0; 'd' in floatStep && word < words; word++)
        registers.set(floatStep.d + word, this.unknown(loads));
      this.useInputs();
    }

    const computesOnlyFlags = instruction.writes.every(({ slot }) => isFlag(slot));
    const results = instruction.writes.map(({ slot, value }): Known => {
      const first = this.inputs.length;
      const result = isFlag(slot) && !computesOnlyFlags ? this.unknown() : this.evaluate(value);
      const inputs = this.inputs.slice(first);
      const isMasked = masks || inputs.some((input) => input.isMasked);
      const passed = passesOn ? inputs : step.isLoad && inputs.length === 0 ? this.loaded : [];
      const { base, offset, loads } = instruction.condition
        ? this.either(result, registers.get(slot))
        : result;
      return {
        base,
        offset,
        loads,
        isMasked,
        copyOf: passed.find(({ copyOf }) => copyOf)?.copyOf,
        maker: step,
      };
    });
    if (!passesOn) this.useInputs();
    const spBefore = registers.get(SP);
    // A return that depends on a condition leaves the registers of the other path as they are.
    for (const [index, { slot }] of instruction.writes.entries())
      if (slot !== Slot.location && !(instruction.branches && instruction.condition))
        registers.set(slot, results[index]);
    const sp = registers.get(SP);
    if (spBefore && sp?.base === spBefore.base && instruction.transfers.length === 0)
      step.reserves = Math.max(0, spBefore.offset - sp.offset);
    if (step.isCall) this.call();
    else if (instruction.branches && step.target === undefined) this.handOver([0, Slot.float]);
  }

  private transfer({ kind, address, size, count, values }: Transfer): void {
    const { step, locals } = this;
    const { frame } = this.state;
    const at = this.evaluate(address);
    this.useInputs();
    step.address = at;
    const isInFrame = at.base === Base.frame;
    const local = isInFrame && locals ? localAt(locals, at.offset) : undefined;
    const isScalarLocal = local !== undefined && isScalar(local.type);
    const isMultiple =
      (count > 1 && !/^(ldrd|strd|vldr|vstr)/.test(step.instruction.name ?? '')) ||
      /^(push|pop)/.test(step.instruction.name ?? '');
    // Without optimisation, a value that has no name lies in the frame only because the checks need its register.
    // A call's arguments lie there too, but are stored through sp.
    const isSpill = isInFrame && locals && !local && !isMultiple && at.offset < 0 && !readsStack(address);
    const isHeader = at.base === Base.guarded && (at.offset - this.frameHeader) >>> 0 < FRAME_HEADER_BYTES;
    if (at.base === Base.shadow || (isHeader && this.frameHeader))
      step.isInstrumentation = step.isUntested = true;
    if (isSpill) step.isInstrumentation = true;

    if (kind === 'load') {
      step.followsStore = isInFrame && frame.has(at.offset);
      step.isUsed ||= isScalarLocal;
      this.loaded = Array.from({ length: count }, (_, index) => {
        const offset = at.offset + index * size;
        const earlier = isInFrame ? frame.get(offset) : undefined;
        if (earlier) return local ? { ...earlier, copyOf: undefined } : earlier;
        const literal = at.base === Base.constant && size === 4 ? this.literalAt(offset) : undefined;
        if (literal !== undefined) return constant(literal);
        const base = this.baseOf(`[${at.base} ${offset}]`);
        return { base, offset: 0, loads: [step], copyOf: isMultiple ? undefined : step };
      });
      return;
    }
    for (const [index, value] of values.map((each) => this.evaluate(each)).entries()) {
      this.loseSightOf(value);
      if (isInFrame) frame.set(at.offset + index * size, value);
      if (value.copyOf && !isSpill) this.stored.add(value.copyOf);
      if (value.copyOf && isScalarLocal) value.copyOf.isUsed = true;
      if (at.base === Base.guarded && isEqual(value, constant(FRAME_MARK))) {
        this.frameHeader = at.offset;
        step.isInstrumentation = step.isUntested = true;
      }
      // A store-exclusive has a load of its own, and cannot lose an update.
      for (const load of step.isLoad ? [] : value.loads)
        if (isEqual(load.address, at)) load.isUpdate = step.isUpdate = true;
    }
    this.inputs = [];
  }

  private call(): void {
    const { registers } = this.state;
    const first = registers.get(0);
    this.step.argument = first?.base === Base.constant ? first.offset : undefined;
    this.handOver(CHANGED_BY_CALLS.filter((slot) => slot < 4 || slot >= Slot.float));
    for (const slot of CHANGED_BY_CALLS) {
      this.loseSightOf(registers.get(slot));
      registers.delete(slot);
    }
    // The result depends on the first argument, as in `turn = (turn + 1) % players`.
    for (const slot of first?.maker ? [0, 1] : []) registers.set(slot, this.unknown(first?.loads));
  }

  /** For the registers that may hold arguments or a result. */
  private handOver(slots: readonly number[]): void {
    for (const slot of slots) {
      const { copyOf, isMasked } = this.state.registers.get(slot) ?? {};
      if (copyOf && !isMasked && !this.stored.has(copyOf)) copyOf.isUsed = true;
    }
  }

  private useInputs(): void {
    for (const { copyOf } of this.inputs) if (copyOf) copyOf.isUsed = true;
    this.inputs = [];
  }

  private literalAt(address: number): number | undefined {
    const isFixed = !((this.memory.protectionAt(address) ?? Protection.write) & Protection.write);
    const word = isFixed ? this.memory.read32(address >>> 0) : undefined;
    return word === undefined ? undefined : word | 0;
  }

  private read(slot: number): Known {
    if (slot === Slot.location) return constant(this.step.location);
    const value = this.state.registers.get(slot) ?? this.unknown();
    this.state.registers.set(slot, value);
    value.maker?.users.push(this.step);
    this.inputs.push(value);
    return value;
  }

  private evaluate(value: Value): Known {
    const { kind } = value;
    if (kind === 'constant') return constant(value.number);
    if (kind === 'slot') return this.read(value.number);
    if (kind === 'loaded') return this.loaded[value.number];
    const a = this.evaluate(value.a);
    if (kind === 'select')
      return a.base === Base.constant
        ? this.evaluate(a.offset ? value.b : value.c)
        : this.either(this.evaluate(value.b), this.evaluate(value.c));
    const b = this.evaluate(value.b);
    const loads = loadsOf(a.loads, b.loads);
    const offset = compute(kind, a.offset, b.offset);
    if (b.base === Base.constant) {
      if (a.base === Base.constant || kind === 'add' || kind === 'sub')
        return { base: a.base, offset, loads };
      if (a.base === Base.frame && kind === 'and') return { base: Base.guarded, offset: 0, loads };
      const isStack = a.base === Base.frame || a.base === Base.guarded;
      if (isStack && kind === 'shr' && b.offset === 3) return { base: Base.shadow, offset: 0, loads };
    }
    if (kind !== 'add' || a.base !== Base.constant) this.loseSightOf(a, b);
    if (kind === 'add')
      return { base: a.base === Base.constant ? b.base : this.baseOf(`${a.base}+${b.base}`), offset, loads };
    return { base: this.baseOf(`${a.base} ${a.offset} ${kind} ${b.base} ${b.offset}`), offset: 0, loads };
  }
}
