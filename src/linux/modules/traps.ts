import type { Stop } from '../../cpu/index.js';
import { hex } from '../../emulator/misuse.js';
import { resultOf } from '../errno.js';
import { microseconds } from '../scheduler/cycles.js';
import type { Context, KernelFunction, Result } from './context.js';
import { KERNEL_FUNCTIONS } from './functions/index.js';
import { badAddress, Oops } from './mistakes.js';
import type { Task } from './task.js';
import { STACK_SIZE } from './tasks.js';
import { JOB_NAMES } from './workers.js';

/** What each of the kernel's functions takes, at least. */
const FUNCTION_CYCLES = microseconds(0.25);

const crash = (message: string): Oops =>
  new Oops({
    kind: 'kernel-crash',
    message,
    remedy: 'Check for a damaged function pointer, or an array that overruns the stack.',
  });

/** Deals with all that stops a thread in a module: a call to the kernel, a return to the kernel, or a fault. */
export class Traps {
  /** By the location after their SVC. That is a signed number, which a `Map` finds faster. */
  private readonly functions = new Map<number, { name: string; run: KernelFunction }>();

  constructor(private readonly context: Context) {}

  /** It throws an `Oops` if the module has crashed. */
  handle(task: Task, trap: Stop): void {
    const { tasks, kernel, log } = this.context;
    const { registers } = task.thread;
    tasks.current = task;
    if (trap.kind === 'fault') {
      if (trap.cause === 'out-of-memory') throw crash('The module and the program have used all the memory.');
      throw new Oops(badAddress(trap.address, trap.access, trap.cause === 'alignment'));
    }
    if (trap.kind !== 'svc')
      throw crash(`The module reaches an instruction that cannot be run, at ${hex(registers.pc)}.`);
    kernel.cost += FUNCTION_CYCLES;
    if (registers.pc !== tasks.returnAddress + 4) this.serveFunction(task);
    else if (task.procedure) {
      log.endLine();
      tasks.checkReturn(task);
      this.checkLocalJobs(task);
      if (tasks.resume(task, task.procedure).done) tasks.finish(task);
    }
  }

  /** For a task whose function has returned, so that its stack is empty. */
  private checkLocalJobs({ address }: Task): void {
    const { workers, report } = this.context;
    if (!workers.hasJobs) return;
    for (const { kind, caller } of workers.cancelIn(address - STACK_SIZE, STACK_SIZE)) {
      const message = `This ${JOB_NAMES[kind]} is a local variable, and is still pending when its function returns. Linux would later run it from a stack that holds other things.`;
      report({ kind: 'freed-pointer', message, remedy: 'Make it static.' }, caller);
    }
  }

  private serveFunction(task: Task): void {
    const { context } = this;
    const { registers: r } = task.thread;
    const { name, run } = this.functionAt(r.location);
    context.functionName = name;
    let result: Result;
    try {
      const started = task.sleeper ?? run(context, r.get(0), r.get(1), r.get(2), r.get(3));
      if (typeof started === 'object') {
        task.sleeper = undefined;
        const step = context.tasks.resume(task, started);
        if (!step.done) {
          task.sleeper = started;
          context.log.endLine();
          return;
        }
        result = step.value as Result;
      } else result = started;
    } catch (error) {
      result = resultOf(error);
    }
    if (typeof result === 'bigint') r.set(1, Number(BigInt.asUintN(32, result >> 32n)));
    r.set(0, Number((typeof result === 'bigint' ? BigInt.asUintN(32, result) : result) ?? 0));
  }

  /** In the module, each function is an SVC, a return and the function's name. */
  private functionAt(location: number): { name: string; run: KernelFunction } {
    const known = this.functions.get(location);
    if (known) return known;
    const name = this.context.memory.text(((location & ~1) >>> 0) + 4, 64);
    const run = KERNEL_FUNCTIONS.get(name);
    if (!run) throw crash('The module makes a system call, which only a program can do.');
    this.functions.set(location, { name, run });
    return { name, run };
  }
}
