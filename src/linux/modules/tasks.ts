import { bytesOfWords, LR, PAGE_SIZE, Protection, Registers, SP } from '../../cpu/index.js';
import { Descriptors } from '../files/descriptors.js';
import type { Kernel } from '../kernel.js';
import { Level } from '../scheduler/task.js';
import { PROCESS_ID, Thread } from '../thread.js';
import { bytesOf } from '../user-memory.js';
import type { Wait } from '../wait.js';
import { STACKS } from './layout.js';
import { misuse, type Report, startOf } from './mistakes.js';
import {
  type Call,
  type Procedure,
  type Sleep,
  type Sleeping,
  Task,
  TaskField,
  TaskState,
  Woken,
} from './task.js';

export const STACK_SIZE = 8192;
/** Each task has a slot: unmapped pages, its stack, and a page with its `struct task_struct`. */
const SLOT_SIZE = 0x40000;
/** Of the modules. The kernel can have as many again, for its work queues. */
const MAX_KERNEL_THREADS = 256;
const FIRST_KERNEL_ID = 100;

/**
 * Lets threads run the modules' code. They are ordinary threads of the scheduler: one of the program changes to a
 * kernel stack for the length of a system call, and a kernel thread never leaves its own.
 *
 * The kernel's part of the work is a generator, which yields whenever the thread must sleep or run a module's
 * function. In both cases the thread comes back through an SVC, and `resume` continues the generator.
 */
export class Tasks {
  /** The one whose trap is being served. */
  current!: Task;
  /** A function that the kernel has called returns to the SVC at this address. Any module has one. */
  returnAddress = 0;
  private readonly byThread = new Map<Thread, Task>();
  private readonly byAddress = new Map<number, Task>();
  private readonly sleepers = new Map<unknown, Set<Task>>();
  private slotsTaken = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly report: Report,
  ) {}

  /** Those that are in the kernel now. */
  get active(): Task[] {
    return [...this.byThread.values()].filter(({ procedure }) => procedure);
  }

  /** The task of a thread that is in the kernel. */
  inKernel(thread: Thread): Task | undefined {
    const task = this.byThread.get(thread);
    return task?.procedure && task;
  }

  /** The task of one of the program's threads. */
  of(thread: Thread): Task {
    return this.byThread.get(thread) ?? this.add(thread, false);
  }

  at(address: number): Task | undefined {
    return this.byAddress.get(address);
  }

  /**
   * Takes a thread of the program into the kernel. It does the work, and then gets its registers back.
   * `leave` gets the result.
   */
  enter(thread: Thread, work: (task: Task) => Procedure, leave: (result: number, task: Task) => void): void {
    const task = this.of(thread);
    task.saved.copyFrom(thread.registers);
    task.hasSeenSignal = false;
    this.begin(task, this.untilReturn(task, work(task), leave));
  }

  /** A kernel thread, which runs once `scheduler.wake` gets it. It is undefined if there are too many. */
  create(
    name: string,
    work: (task: Task) => Procedure<void>,
    owner: 'module' | 'kernel' = 'module',
    urgency: number = Level.program,
  ): Task | undefined {
    const ids = this.active.map(({ thread }) => thread.id).filter((id) => id < PROCESS_ID);
    if (ids.length >= (owner === 'module' ? 1 : 2) * MAX_KERNEL_THREADS) return undefined;
    let id = FIRST_KERNEL_ID;
    while (ids.includes(id)) id++;
    const thread = new Thread(id, new Registers(), new Descriptors(), new Map());
    thread.name = name;
    thread.urgency = urgency;
    const task = this.add(thread, true);
    this.begin(task, work(task));
    return task;
  }

  /** Continues the task's procedure, or the function in which it slept, with r0. Returns that function's result. */
  resume<T>(task: Task, work: Generator<Wait | Call, T, number>): IteratorResult<unknown, T> {
    const { registers } = task.thread;
    const step = work.next(registers.get(0));
    if (step.done) return step;
    if ('target' in step.value) {
      task.callee = step.value.target;
      task.earlierLocks = task.spinlocks.size;
      this.call(task, step.value);
    } else {
      // The SVC runs again when the thread wakes.
      registers.pc -= 4;
      this.kernel.waits.begin(task.thread, step.value);
    }
    return step;
  }

  /** The task has finished its procedure. Those that sleep on this object are told. */
  finish(task: Task): void {
    task.procedure = undefined;
    if (task.isKernelThread) this.kernel.scheduler.remove(task.thread);
    this.wakeAll(this);
  }

  *sleep({ reason, channel, deadline, isInterruptible = false }: Sleep): Sleeping {
    const task = this.current;
    if (isInterruptible && this.hasSignal(task)) return Woken.bySignal;
    const sleepers = this.sleepers.get(channel) ?? new Set();
    this.sleepers.set(channel, sleepers.add(task));
    const onSignal = (): number => Woken.bySignal;
    const woken = yield {
      reason,
      deadline,
      onTimeout: () => Woken.byTime,
      onSignal,
      ignoresSignals: !isInterruptible,
    };
    task.wokeAt = this.kernel.timeline.ms;
    sleepers.delete(task);
    if (sleepers.size === 0) this.sleepers.delete(channel);
    task.hasSeenSignal ||= woken === Woken.bySignal;
    return woken;
  }

  wakeAll(channel: unknown): void {
    const sleepers = this.sleepers.get(channel);
    if (!sleepers) return;
    for (const { thread } of sleepers) if (thread.wait) this.kernel.waits.finish(thread, Woken.byTask);
  }

  hasSignal(task: Task): boolean {
    const { thread } = task;
    if (task.isKernelThread) return false;
    const isPending = task.isKilled || (this.kernel.signals.pendingFor(thread) & ~thread.signalMask) !== 0n;
    task.hasSeenSignal ||= isPending;
    return isPending;
  }

  /** For each function that may sleep, whether or not it does this time. */
  checkMaySleep(what: string): void {
    const { whyAtomic } = this.current;
    if (!whyAtomic) return;
    const [where, remedy] = whyAtomic;
    const message = `${what} may sleep, and is called ${where}. That can hang the board.`;
    this.report({ kind: 'sleep-in-atomic', message, remedy });
  }

  /** Changes what may interrupt the current task. Returns whether interrupts were off before. */
  holdBack({ interrupts, timers = 0 }: { interrupts?: boolean; timers?: number }): boolean {
    const task = this.current;
    const { areInterruptsOff } = task;
    task.areInterruptsOff = interrupts ?? areInterruptsOff;
    task.timersOff = Math.max(0, task.timersOff + timers);
    this.kernel.scheduler.setLevel(task.thread, task.level);
    return areInterruptsOff;
  }

  /** After a module's function has returned to the kernel: reports what it should have given back. */
  checkReturn(task: Task): void {
    const { callee } = task;
    if (!callee) return;
    task.callee = 0;
    const isMasked = task.timersOff > 0 || (task.areInterruptsOff && !task.thread.isUrgent);
    const holdsLock = task.spinlocks.size > task.earlierLocks;
    if (holdsLock || isMasked)
      this.report(
        misuse(
          `This function returns with ${holdsLock ? 'a spinlock held' : 'interrupts or timers turned off'}.`,
          'Undo that on every path, also after an error.',
        ),
        startOf(callee),
      );
    if (isMasked || task.areInterruptsOff) this.holdBack({ interrupts: false, timers: -task.timersOff });
  }

  private *untilReturn(
    task: Task,
    work: Procedure,
    leave: (result: number, task: Task) => void,
  ): Procedure<void> {
    const result = yield* work;
    task.thread.registers.copyFrom(task.saved);
    task.procedure = undefined;
    this.kernel.scheduler.setLevel(task.thread, Level.program);
    leave(result, task);
  }

  private begin(task: Task, procedure: Procedure<void>): void {
    const { registers } = task.thread;
    task.procedure = procedure;
    this.kernel.scheduler.setLevel(task.thread, task.level);
    registers.threadPointer = task.address;
    registers.set(SP, task.address);
    registers.jump(this.returnAddress);
  }

  private call({ thread: { registers }, address }: Task, { target, args }: Call): void {
    for (let index = 0; index < Math.min(args.length, 4); index++) registers.set(index, args[index]);
    // No function of a module takes more than two words on the stack.
    registers.set(SP, address - 8);
    if (args.length > 4) this.kernel.memory.poke(address - 8, bytesOfWords(args.slice(4)));
    registers.set(LR, this.returnAddress);
    registers.jump(target);
  }

  private add(thread: Thread, isKernelThread: boolean): Task {
    const { memory } = this.kernel;
    const task = new Task(thread, this.freeSlot(), isKernelThread);
    memory.map(task.address - STACK_SIZE, STACK_SIZE + PAGE_SIZE, Protection.read | Protection.write);
    memory.poke(
      task.address,
      bytesOfWords([TaskState.running, 0, thread.id, Math.min(thread.id, PROCESS_ID)]),
    );
    memory.poke(task.address + TaskField.name, bytesOf(thread.name).subarray(0, 15));
    this.byThread.set(thread, task);
    this.byAddress.set(task.address, task);
    return task;
  }

  /** Slots are taken in turn, so a pointer to a task that has ended is recognised for a long time. */
  private freeSlot(): number {
    for (;;) {
      const address =
        STACKS.start + ((this.slotsTaken++ % (STACKS.size / SLOT_SIZE)) + 1) * SLOT_SIZE - PAGE_SIZE;
      const old = this.byAddress.get(address);
      if (old && (old.procedure || this.kernel.threads.has(old.thread.id))) continue;
      if (old) this.byThread.delete(old.thread);
      return address;
    }
  }
}
