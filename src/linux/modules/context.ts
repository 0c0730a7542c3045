import { LR, SP } from '../../cpu/index.js';
import type { EmulatedBoard } from '../../emulator/board.js';
import { describePlace } from '../../findings/findings.js';
import type { Kernel } from '../kernel.js';
import type { Symbols } from '../symbols/symbols.js';
import { Heap } from './heap.js';
import { InitSections } from './init-sections.js';
import { Interrupts } from './interrupts.js';
import { IoMappings } from './io-mappings.js';
import { KernelMemory } from './kernel-memory.js';
import { KernelLog } from './log.js';
import type { Report } from './mistakes.js';
import type { ModuleFile } from './module-file.js';
import { Nodes } from './nodes.js';
import { Registry } from './registry.js';
import { Resources } from './resources.js';
import type { Sleeping, Task } from './task.js';
import { Tasks } from './tasks.js';
import { Workers } from './workers.js';

/** A `bigint` is returned in r0 and r1. */
// biome-ignore lint/suspicious/noConfusingVoidType: many functions return nothing
export type Result = number | bigint | boolean | void;

/** It gets r0 to r3 as unsigned numbers, and `| 0` makes one signed. `fail` makes it return minus an error's number. */
export type KernelFunction = (
  context: Context,
  a: number,
  b: number,
  c: number,
  d: number,
) => Result | Sleeping<Result>;
export type FunctionTable = Readonly<Record<string, KernelFunction>>;

/** The part of the kernel's state that only modules use. The functions in `functions/` work on it. */
export class Context {
  readonly resources: Resources = new Resources(() => this.caller);
  readonly registry: Registry = new Registry(this.resources);
  readonly heap: Heap;
  readonly io: IoMappings;
  readonly memory: KernelMemory;
  readonly tasks: Tasks;
  readonly workers: Workers;
  readonly interrupts: Interrupts;
  readonly initSections: InitSections;
  /** The open files, by the address of their `struct file`. */
  readonly files = new Map<number, ModuleFile>();
  readonly nodes: Nodes;
  readonly log: KernelLog;
  /** The tasks that have joined each wait queue, and the holder of each mutex, by address. */
  readonly waitQueues = new Map<number, Set<Task>>();
  readonly mutexOwners = new Map<number, Task>();
  /** For each spinlock: the highest level of a task that has taken it, and the call that held it at the lowest level. */
  readonly spinlockUses = new Map<number, { urgency: number; level: number; caller: number }>();
  /** Each kernel thread of a module: whether it has been woken yet, and what its function returned. */
  readonly threads = new WeakMap<Task, { hasStarted: boolean; result?: number }>();
  /** The blocks that `vmalloc` gave, and each `struct cdev` that has been initialised. */
  readonly virtualBlocks = new Set<number>();
  readonly cdevs = new Set<number>();
  /** The count of `try_module_get`, by module. */
  readonly references = new Map<number, number>();
  /** The name of the kernel's function that is being served. */
  functionName = '';

  constructor(
    readonly kernel: Kernel,
    board: EmulatedBoard,
    readonly report: Report,
    /** The name of the module whose code or data is at an address. */
    readonly moduleAt: (address: number) => string,
    /** Reads the modules' names and lines, when a message first needs them. */
    readonly symbols: () => Symbols,
  ) {
    this.heap = new Heap(kernel.memory, () => this.caller);
    this.io = new IoMappings(kernel, this.resources, report);
    this.memory = new KernelMemory(kernel.memory, board.bus, this.heap, this.io, report, (block) => {
      const place = symbols().placeAt(this.heap.callerOf(block) - 1);
      return place ? describePlace(place) : 'kmalloc';
    });
    this.tasks = new Tasks(kernel, report);
    this.workers = new Workers(kernel, this.tasks, this.resources);
    this.interrupts = new Interrupts(kernel, board, this.tasks, this.workers, report);
    this.initSections = new InitSections(kernel, symbols);
    this.nodes = new Nodes(kernel, this.registry);
    this.log = new KernelLog(kernel);
  }

  /** The address to which the function returns. */
  get caller(): number {
    return this.tasks.current.thread.registers.get(LR);
  }

  /** A word of the function's arguments. Those after the fourth are on the stack. */
  argument(index: number): number {
    const { registers } = this.tasks.current.thread;
    return index < 4 ? registers.get(index) : this.memory.word(registers.get(SP) + 4 * (index - 4));
  }

  maySleep(): void {
    this.tasks.checkMaySleep(this.functionName);
  }
}

export const longOfWords = (low: number, high: number): bigint => (BigInt(high | 0) << 32n) | BigInt(low);
