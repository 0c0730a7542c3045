import { GRANULE, type Inspector, Probe, RESERVED_SHIFT, type Registers, SP } from '../../../cpu/index.js';
import type { Instruction } from '../../../cpu/meaning/instruction.js';
import { type Backtrace, type Finding, NO_BACKTRACE } from '../../../findings/findings.js';
import type { Executable } from '../../load/elf.js';
import { Signal } from '../../signals/numbers.js';
import { readSections } from '../../symbols/elf-tables.js';
import type { Range } from '../../symbols/image.js';
import type { Thread } from '../../thread.js';
import type { DeadlockCheck } from '../deadlock.js';
import type { ProgramView } from '../program-view.js';
import { CachedFlags } from '../threads/cached-flags.js';
import { HeldMutexes } from '../threads/held-mutexes.js';
import { LostUpdates } from '../threads/lost-updates.js';
import { Order } from '../threads/order.js';
import { Accesses } from './accesses.js';
import { Blocks } from './blocks.js';
import { handlersFor } from './handlers.js';
import { CHECKS_SECTION } from './layout.js';
import { endOfStack, Leaks } from './leaks.js';
import { Library } from './library.js';
import { OwnCode, type Routine } from './own-code.js';
import type { SourceLines } from './region.js';
import { Regions } from './regions.js';
import { LineReports } from './reports.js';
import { Base, readsStack, type Step } from './steps.js';
import { watchFortified, watchTexts } from './texts.js';

/** Gives the text of a source file, by the name that the compiler had for it. Findings quote names from it. */
export type Sources = (file: string) => string | undefined;

/** heap.c gives this in place of a block, when it only asks for the next one to release. */
const NO_BLOCK = 0xffffffff;
const MAX_RESERVED = 1 << 20;
/** gcc's constructors and destructors, which tell of the global variables. */
const REGISTRATION = /^_sub_[ID]_\d/;
/** The library functions whose loads are checked. */
const READERS = [
  ['bytes', /^_*mem(cpy|move)(_(arm|vfp|neon))?$/],
  ['text', /^(strlen|strcpy|__stpcpy)$/],
  ['part of a text', /^strn?cmp$/],
] as const;

function linesOf(sources: Sources): SourceLines {
  const files = new Map<string, string[] | undefined>();
  return ({ file, line = 0 }) => {
    if (file === undefined) return undefined;
    if (!files.has(file)) files.set(file, sources(file)?.split(/\r\n?|\n/));
    return files.get(file)?.[line - 1];
  };
}

export const isInstrumented = ({ bytes }: Executable): boolean =>
  readSections(bytes).some(({ name }) => name === CHECKS_SECTION);

/**
 * The checks of an instrumented program's memory and threads. It gives each instruction its probe, and passes on what
 * the probes notice. docs/internals/checks.md explains how the parts fit.
 */
export class MemoryChecks implements Inspector {
  private readonly reports: LineReports;
  private readonly code: OwnCode;
  private readonly accesses: Accesses;
  private readonly runtime: Range;
  private readonly readers: (Range & { readonly reads: (typeof READERS)[number][0] })[] = [];
  private readonly registrations = new Set<number>();
  private readonly updates: LostUpdates | undefined;
  private readonly mutexes: HeldMutexes | undefined;
  private readonly flags: CachedFlags;

  constructor(
    private readonly view: ProgramView,
    deadlocks: DeadlockCheck,
    sources: Sources = () => undefined,
  ) {
    const { cpu, memory, user } = view.kernel;
    const { image } = view.executable;
    const { shadow } = cpu.probes;
    const lineAt = linesOf(sources);
    const library = new Library(view);
    const reports = new LineReports(view);
    const blocks = new Blocks(memory, shadow, image.variables, lineAt);
    const regions = new Regions(memory, shadow, image, blocks, lineAt);
    const handlers = handlersFor(memory, reports, lineAt, (location) => this.code.loopAt(location));
    this.reports = reports;
    this.runtime = image.rangeOf(CHECKS_SECTION) as Range;
    this.code = new OwnCode(memory, image, new Set(handlers.flatMap(([name]) => library.locationsOf(name))));
    this.accesses = new Accesses(view, regions, reports, lineAt);
    this.flags = new CachedFlags(view, regions, lineAt);

    for (const [name, listener] of handlers) library.watch(name, listener);
    this.watchVariables(library, regions);
    this.watchHeap(library, blocks, regions);
    for (const { name, address, size } of image.code) {
      const reads = READERS.find(([, names]) => names.test(name))?.[0];
      if (reads) this.readers.push({ start: address, end: address + size, reads });
      if (REGISTRATION.test(name)) this.registrations.add(address);
    }
    if (memory.tags) watchTexts(view, library, regions, this.accesses);
    watchFortified(library, view, this.accesses);
    if (library.locationOf('pthread_create')) {
      const { tags } = memory;
      const order = tags && new Order(view, tags, library);
      if (order) deadlocks.lockedAt = (address, id) => order.lockedAt(address, id);
      this.mutexes = new HeldMutexes(view, deadlocks, library, this.code);
      this.updates = tags && order && new LostUpdates(view, tags, order, regions, lineAt);
    }
    user.onWrite = (address, length) => this.accesses.writtenByLibrary(address, length);
    shadow.isOpenToProgram = true;
    cpu.probes.program = this;
  }

  get hasOptimisedCode(): boolean {
    return [...this.view.executable.image.variables.functions.values()].some(
      ({ isOptimised }) => isOptimised,
    );
  }

  /** Call between two video frames. */
  check(): void {
    this.mutexes?.check();
    this.flags.check();
  }

  /** The fault that explains a crash of this thread. */
  causeOfCrash(thread: Thread, signal: number, backtrace: Backtrace): Finding | undefined {
    const { view, reports } = this;
    const { stack, heap } = this.accesses.damage;
    const calls: string[] = [];
    view.unwinder.backtrace(thread.registers, thread.wait !== undefined, (location) => {
      calls.push(view.libraryNameAt((location & ~1) - Math.min(1, calls.length)) ?? '');
    });
    const isStackDamaged = backtrace.length === 0 || calls.includes('stack_chk_fail');
    const isHeapDamaged = calls.some((name) => /^(free|(m|c|re)alloc|malloc_printerr)$/.test(name));
    if (signal === Signal.SIGKILL) return undefined;
    return reports.at(backtrace) ?? (isStackDamaged ? stack : isHeapDamaged ? heap : undefined);
  }

  /** What is `free` must not depend on whether the run is inspected, or the two would differ in time. */
  probeOf(location: number, instruction: Instruction): number {
    if (location >= this.runtime.start && location < this.runtime.end) return Probe.free;
    const routine = this.code.routineAt(location);
    const step = routine?.steps[routine.indexes.get(location) ?? -1];
    if (routine && step) return this.probeOfOwn(routine, step);
    const transfer = instruction.transfers.at(-1);
    if (!transfer || readsStack(transfer.address)) return 0;
    return transfer.kind === 'store' || (this.view.isThorough && this.readerAt(location)) ? Probe.bounds : 0;
  }

  notice(probe: number, address: number, size: number, isStore: boolean): void {
    const { accesses, code, view } = this;
    if (probe !== Probe.bounds && probe !== Probe.unset) {
      this.updates?.notice(probe, address, size);
      return;
    }
    const location = view.running.registers.location >>> 0;
    const reader = this.readerAt(location);
    const routine = reader ? undefined : code.routineAt(location);
    if (probe === Probe.unset) accesses.unset(address, size, routine, code.stepAt(location));
    else if (routine) {
      // gcc may move a struct of three bytes as one word.
      const mayBeWider =
        routine.compiled && (!isStore || code.stepAt(location)?.address?.base === Base.guarded);
      accesses.outside(address, mayBeWider ? 1 : size, isStore);
    } else if (isStore) accesses.writtenByLibrary(address, size);
    else if (reader) accesses.readByLibrary(address, size, reader.reads);
  }

  private probeOfOwn(routine: Routine, step: Step): number {
    const { memory, cpu } = this.view.kernel;
    const { compiled, steps } = routine;
    const { address, instruction, reserves } = step;
    const untested = step.isUntested ? Probe.untested : 0;
    if (step.isInstrumentation || this.registrations.has(steps[0].location & ~1))
      return Probe.free | untested;
    if (compiled?.isOptimised) this.flags.study(routine);
    // Optimised code keeps variables in registers, and may load one before it knows that it needs it.
    const tracksValues = memory.tags && compiled?.isOptimised === false;
    if (!address)
      return tracksValues && reserves > 0 && reserves <= MAX_RESERVED
        ? Probe.reserve | (reserves << RESERVED_SHIFT)
        : 0;

    const isConstant = address.base === Base.constant && compiled !== undefined;
    const { size, count } = instruction.transfers[0];
    const isInside =
      isConstant && cpu.probes.shadow.firstForbidden(address.offset >>> 0, size * count) === undefined;
    if (isInside && !memory.allows(address.offset >>> 0, 1, 'write')) return 0;
    // A global variable starts with a value. With an index, its address is the constant part of the sum.
    const isGlobal = this.view.executable.image.variableAt(address.offset >>> 0) !== undefined;
    const unset = tracksValues && step.mayBeUnset && !isConstant && !isGlobal ? Probe.unset : 0;
    if (address.base === Base.frame) return unset | untested;
    const store = step.isUpdate ? Probe.update : Probe.overwrite;
    const race = !this.updates ? 0 : step.isStore ? store : step.isUpdate ? 0 : Probe.read;
    return (isInside ? 0 : Probe.bounds) | unset | race;
  }

  private readerAt(location: number): MemoryChecks['readers'][number] | undefined {
    return this.readers.find(({ start, end }) => location >= start && location < end);
  }

  private watchVariables(library: Library, regions: Regions): void {
    const { view } = this;
    const { shadow } = view.kernel.cpu.probes;
    const allow = (start: number, end: number): void => {
      const first = start - (start % GRANULE);
      if (start > 0 && end > first) shadow.mark(first, end - first - (end % GRANULE));
    };
    library.watch('__asan_register_globals', (r) => regions.addGlobals(r.get(0), r.get(1)));
    library.watch('__asan_alloca_poison', (r) =>
      regions.addStackArray(r.get(0), r.get(1), view.backtraceOf(view.running)),
    );
    library.watch('__asan_allocas_unpoison', (r) => allow(r.get(0), r.get(1)));
    // These leave functions without their last instructions, which would have cleared the shadow.
    library.watch('__longjmp __pthread_unwind setcontext', (r) =>
      allow(r.get(SP), endOfStack(view, r.get(SP), r.threadPointer)),
    );
  }

  private watchHeap(library: Library, blocks: Blocks, regions: Regions): void {
    const { view, reports } = this;
    const { memory } = view.kernel;
    const leaks = view.isThorough ? new Leaks(view, blocks) : undefined;
    const isFreedAgain = (address: number): boolean => {
      if (!blocks.all.get(address)?.freedAt) return false;
      reports.add('use-after-free', () => {
        const { name, related } = blocks.regionAt(address) ?? {};
        const remedy = 'Free each block once, and then set its pointers to NULL.';
        return {
          message: `This line frees ${name} a second time.`,
          remedy,
          related,
        };
      });
      return true;
    };
    const checkInside = (address: number): void => {
      const region = regions.holding(address, address >= view.running.registers.get(SP));
      if (!region) return;
      reports.add('wrong-free', () => ({
        message: region.related
          ? `This line frees byte ${address - region.start} of ${region.name}, and not its start.`
          : `This line frees ${region.name}, which is a variable and does not come from malloc.`,
        remedy: 'Give free only the very pointer that malloc returned.',
        related: region.related,
      }));
    };
    // The library's start has no line of the user's, and searching its long functions for one would take time.
    const backtrace = (): Backtrace =>
      this.code.hasBeenReached ? view.backtraceOf(view.running) : NO_BACKTRACE;
    library.watch('__check_allocated', (r: Registers) => {
      leaks?.count(1);
      blocks.add(r.get(0), r.get(1), r.get(2), r.get(3), backtrace());
    });
    library.watch('__check_freed', (r) => {
      const address = memory.read32(r.get(0)) ?? 0;
      const isNew = address !== NO_BLOCK && !isFreedAgain(address);
      if (isNew && blocks.all.has(address)) leaks?.count(-1);
      else if (isNew) checkInside(address);
      const released = address === NO_BLOCK ? blocks.release() : blocks.free(address, backtrace());
      memory.write32(r.get(0), released);
    });
    library.watch('__check_resized', (r) => {
      const block = blocks.all.get(r.get(0));
      if (!block) return;
      const mustMove = isFreedAgain(block.start) || blocks.prepareResize(block);
      if (!mustMove) leaks?.count(-1);
      memory.write32(r.get(1), block.size);
      memory.write32(r.get(2), Number(mustMove));
    });
  }
}
