import { ColendaError, quote } from '../../common/errors.js';
import { Listeners } from '../../common/listeners.js';
import type { Stop } from '../../cpu/index.js';
import type { EmulatedBoard } from '../../emulator/board.js';
import type { Problem } from '../../findings/findings.js';
import { Errno } from '../errno.js';
import type { Drivers, Ending, Kernel } from '../kernel.js';
import { type Executable, readExecutable } from '../load/elf.js';
import { loadSegments } from '../load/start.js';
import { FROZEN_MS } from '../scheduler/scheduler.js';
import { Level } from '../scheduler/task.js';
import { Signal } from '../signals/numbers.js';
import { fromKernel } from '../signals/signals.js';
import { Image } from '../symbols/image.js';
import { Symbols } from '../symbols/symbols.js';
import type { Thread } from '../thread.js';
import { Context } from './context.js';
import { FileCalls, releaseClosed } from './file-calls.js';
import { MODULES } from './layout.js';
import { type Culprit, hang, Oops, type Report, startOf } from './mistakes.js';
import { setParameters } from './parameters.js';
import type { ModuleImage, ModuleSetup } from './setup.js';
import { type Procedure, type Task, Woken } from './task.js';
import { Traps } from './traps.js';

/** After the program, the modules' threads and timers have this long to finish, as before a person types `rmmod`. */
const LINGER_MS = 500;
/** A module that takes longer to unload is taken to hang. */
const UNLOAD_LIMIT_MS = 5000;
const END_OF_MODULES = MODULES.start + MODULES.size;

export const readModule = ({ bytes, name }: ModuleImage): Executable =>
  readExecutable(bytes, `${name}.ko`, END_OF_MODULES);

export interface LoadedModule {
  readonly image: ModuleImage;
  /** As gdb and /proc/self/maps show it. */
  readonly path: string;
  readonly executable: Executable;
  /** The addresses of its two functions. Either may be 0. */
  readonly init: number;
  readonly exit: number;
  /** The start and the end of each section that is freed after `init`. */
  readonly initBounds: readonly number[];
}

/** A program's kernel modules, from `insmod` before it starts to `rmmod` after it has ended. */
export class Modules implements Drivers {
  /** For the mistakes after which the run goes on. */
  readonly onMistake = new Listeners<[problem: Problem, culprit: Culprit]>();
  /** The mistake that has crashed the kernel, if one has. */
  oops: Problem | undefined;
  readonly all: readonly LoadedModule[];
  private readonly context: Context;
  private readonly traps: Traps;
  private readonly fileCalls: FileCalls;
  /** Those whose `init` has succeeded. */
  private readonly started: LoadedModule[] = [];
  private isUnloading = false;
  private hasCrashed = false;
  private hasFrozen = false;
  private symbols: Symbols | undefined;

  /** `main` is the program's first thread, which now waits until the modules have started. */
  constructor(
    private readonly kernel: Kernel,
    board: EmulatedBoard,
    private readonly setup: ModuleSetup,
    main: Thread,
  ) {
    const report: Report = (problem, culprit = kernel.current) => this.onMistake.call(problem, culprit);
    const moduleAt = (address: number): string =>
      this.all.find(({ executable }) => address < executable.end)?.image.name ?? '';
    this.context = new Context(kernel, board, report, moduleAt, () => this.readSymbols());
    this.traps = new Traps(this.context);
    this.fileCalls = new FileCalls(this.context, (task) => this.afterCall(task));
    this.all = setup.images.map((image) => this.load(image));
    kernel.waits.begin(main, { reason: 'its modules to start', ignoresSignals: true });
    this.startThread('insmod', () => this.startAll(main));
  }

  get threads(): Thread[] {
    return this.context.tasks.active.filter((task) => task.isKernelThread).map(({ thread }) => thread);
  }

  isInside(thread: Thread): boolean {
    return this.context.tasks.inKernel(thread) !== undefined;
  }

  callerOf(thread: Thread): Thread['registers'] | undefined {
    const task = this.context.tasks.inKernel(thread);
    return task?.isKernelThread === false ? task.saved : undefined;
  }

  /** `serve` does what the kernel does without modules. */
  handleTrap(thread: Thread, trap: Stop, serve: (thread: Thread, trap: Stop) => void): void {
    const task = this.context.tasks.inKernel(thread) ?? this.serveProgram(thread, trap, serve);
    if (!task) return;
    try {
      this.traps.handle(task, trap);
    } catch (error) {
      if (!(error instanceof Oops)) throw error;
      const { problem } = error;
      const freed = 'address' in problem && this.context.initSections.explain(problem, thread.registers);
      this.stopFor(freed || problem, thread);
    }
  }

  /** A system call may still return, as when a key is pressed, so then the run goes on. */
  freeze(threads: readonly Thread[]): void {
    const [first] = threads;
    const seconds = `${FROZEN_MS / 1000} seconds`;
    if (first.isUrgent) {
      const what =
        first.urgency === Level.interrupt ? 'An interrupt handler has' : 'Timers and tasklets have';
      const remedy =
        'Never wait there. Return at once, and leave long work to a work item or a kernel thread.';
      this.stopFor(
        hang(`${what} kept the first core for ${seconds}, which freezes the board.`, remedy),
        first,
      );
      return;
    }
    const isKernelThread = (thread: Thread): boolean => this.threads.includes(thread);
    const names = threads.some(isKernelThread)
      ? threads.map((thread) =>
          isKernelThread(thread) ? `the kernel thread ${thread.name}` : 'a system call',
        )
      : ['two system calls'];
    const problem = hang(
      `For ${seconds}, ${names.join(' and ')} have kept both cores. The board's kernel never takes a core from a module's code, so nothing else can run.`,
      'Call usleep_range, msleep or at least schedule in each loop.',
    );
    if (threads.every(isKernelThread)) this.stopFor(problem, first);
    else if (!this.hasFrozen) this.onMistake.call(problem, first);
    this.hasFrozen = true;
  }

  /** Lets go of the board. */
  close(): void {
    this.context.interrupts.close();
  }

  /** After this, the modules are not unloaded. */
  crash(): void {
    this.hasCrashed = true;
    this.context.log.close();
  }

  unloadBefore(ending: Ending, end: () => void): void {
    const { kernel, context } = this;
    if (this.hasCrashed) end();
    if (this.hasCrashed || this.isUnloading) return;
    this.isUnloading = true;
    for (const thread of kernel.threads.values()) this.stopThread(thread);
    const finish = (): void => {
      context.log.close();
      end();
    };
    const lingers = ending.status < 128;
    this.startThread('rmmod', () => this.unloadAll(lingers, finish));
    kernel.timeline.alarms.setAlarm(kernel.timeline.ms + UNLOAD_LIMIT_MS, () => {
      this.reportHang();
      finish();
    });
  }

  /** For a run that is stopped from outside. It returns when the modules are unloaded, and the program has no status. */
  unloadNow(): void {
    const { scheduler, timeline } = this.kernel;
    this.unloadBefore({ status: 128 + Signal.SIGKILL }, () => scheduler.stop());
    scheduler.runUntil(timeline.ms + UNLOAD_LIMIT_MS + 1);
  }

  /** Returns the thread's task if the call goes on in the kernel. It then starts at once, as if it had run its SVC. */
  private serveProgram(
    thread: Thread,
    trap: Stop,
    serve: (thread: Thread, trap: Stop) => void,
  ): Task | undefined {
    if (trap.kind === 'svc') this.fileCalls.handle(thread, () => serve(thread, trap));
    else serve(thread, trap);
    const task = this.context.tasks.inKernel(thread);
    if (task) thread.registers.pc += 4;
    return task;
  }

  private stopFor(problem: Problem, thread: Thread): void {
    this.crash();
    this.oops = problem;
    const cause = problem.message.replace(/^(The|An|For) /, (word) => word.toLowerCase()).replace(/\.$/, '');
    this.kernel.kill(thread, fromKernel(Signal.SIGSEGV, cause));
  }

  private readSymbols(): Symbols {
    if (this.symbols) return this.symbols;
    this.symbols = new Symbols();
    for (const { image } of this.all) this.symbols.add(new Image(image.bytes));
    return this.symbols;
  }

  private load(image: ModuleImage): LoadedModule {
    const path = `/lib/modules/${image.name}.ko`;
    const executable = readModule(image);
    loadSegments(this.kernel, executable, 0, path, END_OF_MODULES);
    // The entry point is the `struct module`.
    const [init, exit, parameters, parametersEnd, returnAddress, ...initBounds] = this.context.memory.words(
      executable.entry,
      11,
    );
    this.context.tasks.returnAddress = returnAddress;
    setParameters(this.context, image, parameters, parametersEnd);
    return { image, path, executable, init, exit, initBounds };
  }

  private startThread(name: string, work: () => Procedure<void>): void {
    const task = this.context.tasks.create(name, work, 'kernel');
    if (task) this.kernel.scheduler.wake(task.thread);
  }

  private *startAll(main: Thread): Procedure<void> {
    const { kernel, context } = this;
    for (const module of this.all) {
      const result = module.init ? (yield { target: module.init, args: [] }) | 0 : 0;
      context.log.endLine();
      if (result < 0) {
        const [name = `error ${-result}`] =
          Object.entries(Errno).find(([, number]) => number === -result) ?? [];
        kernel.notify(
          `The module ${module.image.name} did not load: its init function returned ${result} (${name}).`,
        );
        kernel.exit(main, 1);
      }
      if (result >= 0) this.started.push(module);
      context.initSections.free(module.initBounds);
      if (this.isUnloading) return;
    }
    for (const node of this.setup.nodes) {
      if (context.nodes.make(node) || node.device === undefined) continue;
      const names = context.nodes.deviceNames.join(', ') || 'none';
      throw new ColendaError(
        `No module has a device ${quote(node.device)} for ${node.path}. They have: ${names}.`,
      );
    }
    kernel.waits.finish(main, 0);
  }

  /** A thread that is inside a module must first come out, as after SIGKILL. */
  private stopThread(thread: Thread): void {
    const { waits, scheduler } = this.kernel;
    const task = this.context.tasks.inKernel(thread);
    if (task) task.isKilled = true;
    if (thread.wait && !(task && thread.wait.ignoresSignals)) waits.finish(thread, Woken.bySignal);
    if (!task) scheduler.remove(thread);
  }

  private afterCall({ thread, isKilled }: Task): void {
    if (isKilled) this.kernel.scheduler.remove(thread);
    else this.kernel.signals.check(thread);
  }

  private *unloadAll(lingers: boolean, finish: () => void): Procedure<void> {
    const { kernel, context } = this;
    const { tasks } = context;
    const isBusy = ({ isKernelThread, thread }: Task): boolean => !isKernelThread || thread.name === 'insmod';
    while (tasks.active.some(isBusy))
      yield* tasks.sleep({ reason: 'the calls into the modules to return', channel: tasks });
    for (const { descriptors } of kernel.threads.values()) descriptors.closeAll();
    yield* releaseClosed(context);
    if (lingers && (tasks.active.length > 1 || context.workers.hasJobs))
      yield* tasks.sleep({
        reason: 'the modules to finish their work',
        deadline: kernel.timeline.ms + LINGER_MS,
      });

    for (const { image, init, exit } of this.started.toReversed()) {
      if (exit) yield { target: exit, args: [] };
      else if (init) {
        const message = `The module ${image.name} has no exit function, so only a restart of the board unloads it.`;
        context.report(
          { kind: 'left-after-unloading', message, remedy: 'Name one with module_exit.' },
          startOf(init),
        );
      }
    }
    context.resources.reportLeftovers(context.report, context.heap.allCallers());
    finish();
  }

  /** Blames the threads that the program left in a module, or else `rmmod` itself. */
  private reportHang(): void {
    const { active } = this.context.tasks;
    const stuck = active.filter(({ isKernelThread, thread }) => !isKernelThread || thread.name === 'insmod');
    for (const { thread } of stuck.length > 0
      ? stuck
      : active.filter((task) => task.thread.name === 'rmmod')) {
      const doing = thread.wait ? `waits for ${thread.wait.reason}` : 'runs';
      this.onMistake.call(
        hang(
          `The module cannot be unloaded: after ${UNLOAD_LIMIT_MS / 1000} seconds, ${thread.name} still ${doing} here.`,
          'Give each loop and wait a way out: kthread_should_stop() in a thread, and an interruptible wait or a time limit elsewhere.',
        ),
        thread,
      );
    }
  }
}
