import type { Memory } from '../../../cpu/index.js';
import { R7, R11 } from '../../symbols/frame-rules.js';
import type { Image, Range } from '../../symbols/image.js';
import type { CompiledFunction } from '../../symbols/variables.js';
import { Base, decodeSteps, readsStack, type Step } from './steps.js';
import { followValues } from './values.js';

/** gcc passes a few arguments to a handler, and nothing else lies between its test and that call. */
const MOST_STEPS_TO_HANDLER = 12;

/** A function, or the assembly from one label to the next. */
export interface Routine {
  readonly steps: readonly Step[];
  /** By location. */
  readonly indexes: ReadonlyMap<number, number>;
  /** Undefined for assembly, and for code that was compiled elsewhere. */
  readonly compiled: CompiledFunction | undefined;
}

/** The user's own code in an executable. Each routine is studied when it is first asked for. */
export class OwnCode {
  private readonly routines = new Map<number, Routine>();
  /** Most questions are about the same function as the one before. */
  private latest: Range & { readonly isOwn: boolean } = { start: 0, end: 0, isOwn: false };

  /** @param handlers The locations of the functions that gcc's tests call when they fail. */
  constructor(
    private readonly memory: Memory,
    private readonly image: Image,
    private readonly handlers: ReadonlySet<number>,
  ) {}

  /** False while the C library starts up. */
  get hasBeenReached(): boolean {
    return this.routines.size > 0;
  }

  routineAt(location: number): Routine | undefined {
    if (location < this.latest.start || location >= this.latest.end) {
      const range = this.image.codeAround(location & ~1);
      if (!range) return undefined;
      this.latest = { start: range.start, end: range.end, isOwn: this.image.isOwn(range.start) };
    }
    if (!this.latest.isOwn) return undefined;
    const start = this.latest.start | (location & 1);
    if (!this.routines.has(start)) this.routines.set(start, this.study(start, this.latest.end));
    return this.routines.get(start);
  }

  stepAt(location: number): Step | undefined {
    const routine = this.routineAt(location);
    return routine?.steps[routine.indexes.get(location) ?? -1];
  }

  /** The start of the innermost loop around a location. Optimised code has its rare paths outside their loops. */
  loopAt(location: number): number | undefined {
    const { steps = [], compiled } = this.routineAt(location) ?? {};
    if (compiled?.isOptimised) return steps[0].location;
    const closes = ({ location: end, target = Infinity, isCall }: Step): boolean =>
      !isCall && end >= location && target <= location;
    return steps.find(closes)?.target;
  }

  private study(start: number, end: number): Routine {
    const steps = decodeSteps(this.memory, this.image, start, end);
    const compiled = this.image.variables.functions.get(start & ~1);
    const indexes = new Map(steps.map(({ location }, index) => [location, index]));
    const locals = compiled?.isOptimised ? undefined : compiled?.locals;
    const isFramePrivate = followValues(this.memory, steps, locals);
    const routine = { steps, indexes, compiled };
    this.markInstrumentation(routine);
    if (locals && isFramePrivate) markUntested(steps, start & 1 ? R7 : R11);
    return routine;
  }

  /** Adds gcc's tests, and then each step that only prepares a value for the instrumentation. */
  private markInstrumentation({ steps, indexes }: Routine): void {
    for (const [index, step] of steps.entries()) {
      if (!step.instruction.condition || step.target === undefined) continue;
      for (const first of [index + 1, indexes.get(step.target) ?? steps.length]) {
        const path = steps.slice(first, first + MOST_STEPS_TO_HANDLER);
        const last = path.findIndex(({ instruction }) => instruction.branches);
        if (!this.handlers.has(path[last]?.target ?? 0)) continue;
        for (const each of [step, ...path.slice(0, last + 1)]) each.isInstrumentation = true;
      }
    }
    for (const step of steps.toReversed()) {
      const { users, instruction, address } = step;
      const hasEffect = instruction.branches || step.isStore || (address && address.base !== Base.constant);
      const servesChecks = users.length > 0 && users.every(({ isInstrumentation }) => isInstrumentation);
      if (servesChecks && !hasEffect) step.isInstrumentation = true;
    }
  }
}

/** For a private frame. A call's arguments are read by another function, but they are stored through sp. */
function markUntested(steps: readonly Step[], framePointer: number): void {
  const wordsOf = ({ address, instruction }: Step): number[] => {
    if (address?.base !== Base.frame) return [];
    const { size, count } = instruction.transfers[0];
    const [first, last] = [address.offset >> 2, (address.offset + size * count - 1) >> 2];
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  };
  const tested = new Set(steps.filter((step) => step.mayBeUnset).flatMap(wordsOf));
  for (const step of steps)
    if (
      step.isStore &&
      step.address?.base === Base.frame &&
      readsStack(step.instruction.transfers[0].address, framePointer)
    )
      step.isUntested = !wordsOf(step).some((word) => tested.has(word));
}
