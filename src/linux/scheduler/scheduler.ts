import type { Cpu, Stop } from '../../cpu/index.js';
import type { AddressSpace } from '../../emulator/address-space.js';
import { cycleAt, microseconds, NEVER, nextMultiple, ZERO_CYCLES } from './cycles.js';
import { Runner } from './runner.js';
import type { Shortcuts } from './shortcuts.js';
import { Core, Level, type Task } from './task.js';
import type { Timeline } from './timeline.js';

/** The cores take turns of this length, so each sees the other's stores to memory within this time. */
const TURN = microseconds(40);
/** Threads that are all busy change places at each tick of the kernel's timer. */
const TICK = microseconds(10_000);
/** A thread that has slept counts as having run this much less than the others, so it soon gets a core. */
const SLEEPER_CREDIT = microseconds(6000);
/** A thread that wakes takes the core of one that has run this much longer. */
const WAKE_UP_MARGIN = microseconds(2000);
const SWITCH_CYCLES = microseconds(5);
/** To enter an interrupt, and again to leave it. An estimate. */
const INTERRUPT_CYCLES = microseconds(2);
/** When the kernel's code has kept the cores from everything else for this long, the board is taken to be frozen. */
export const FROZEN_MS = 2000;
const FROZEN_CYCLES = cycleAt(FROZEN_MS);

/** What the scheduler asks of the kernel. */
export interface SchedulerHooks<T> {
  /** Deals with a system call or a fault, and returns the cycles that this takes. */
  handleTrap(task: T, trap: Stop): number;
  /** Called before a task with `needsAttention` runs. */
  attendTo(task: T): void;
  /** Called after `noteChange`, between two instructions. */
  afterChange(): void;
  /** Gets the two tasks that keep both cores, or the one urgent task that does not end. */
  onFreeze(tasks: readonly T[]): void;
}

/**
 * Runs tasks on two cores, in the board's time. Each core has a time of its own, and the one that is behind runs
 * next. Nothing here depends on real time, so the same input always gives the same run.
 */
export class Scheduler<T extends Task> {
  readonly runner: Runner;
  /** While a debugger has this set, `runUntil` returns at once. */
  isPaused = false;
  /** Set while an alarm of the board may raise an interrupt that has a handler. */
  awaitsInterrupts = false;
  private readonly cores = [new Core<T>(0), new Core<T>(1)] as const;
  /** The tasks that are ready, and have no core. */
  private readonly queue: T[] = [];
  /** The urgent tasks that are ready, and wait for the level of the first core to fall. */
  private readonly urgent: T[] = [];
  private tickAt = NEVER;
  /** It follows the least `fairCycles` of the tasks that are ready, and never falls. */
  private fairFloor = ZERO_CYCLES;
  /** Whether code has run since the spins were checked, and when the next check is due. */
  private hasRun = false;
  private spinCheckAt = ZERO_CYCLES;
  private isStopped = false;

  constructor(
    cpu: Cpu,
    private readonly bus: AddressSpace,
    private readonly timeline: Timeline,
    private readonly hooks: SchedulerHooks<T>,
    private readonly shortcuts: Shortcuts,
  ) {
    this.runner = new Runner(cpu, bus, timeline, shortcuts);
  }

  get instructions(): number {
    this.updateCounts();
    return this.cores[0].instructions + this.cores[1].instructions;
  }

  /** Whether only input from outside can make anything happen. */
  get isAsleep(): boolean {
    return this.cores.every(({ task }) => !task) && this.urgent.length === 0 && this.nextAlarm === NEVER;
  }

  /** The time, in milliseconds, of the next alarm that may take a core from its task. */
  get nextAlarm(): number {
    const { alarms, board } = this.timeline;
    return this.awaitsInterrupts ? Math.min(alarms.nextAlarm, board.nextAlarm) : alarms.nextAlarm;
  }

  /** Returns at `endMs` on the board's clock, or sooner after `stop`. A return for a break changes no result. */
  runUntil(endMs: number, takesBreaks = false): void {
    const { timeline } = this;
    const end = cycleAt(endMs);
    timeline.endMs = endMs;
    while (!this.isStopped && !this.isPaused && !(takesBreaks && timeline.board.wantsBreak)) {
      if (timeline.hasChange) this.handleChange();
      if (this.urgent.length > 0) this.startUrgent();
      const core = this.coreBehind();
      const event = Math.min(end, this.nextEvent(core !== undefined));
      if (this.hasRun && (!core || timeline.now >= this.spinCheckAt)) this.checkSpins();
      else if (!core?.task || core.time >= event) {
        timeline.advanceTo(event);
        if (timeline.now < event) continue;
        if (event === end) return;
        this.handleEvents();
      } else if (core.time > timeline.now && !timeline.advanceQuietly(core.time))
        timeline.advanceTo(core.time);
      else if (!this.hasRun || timeline.now < this.spinCheckAt) this.runCore(core, core.task, event);
    }
  }

  stop(): void {
    this.isStopped = true;
  }

  /** Something happened that a task may be waiting for. This is safe to call at any moment. */
  noteChange(): void {
    this.timeline.hasChange = true;
  }

  /** Makes a new or sleeping task ready. */
  wake(task: T): void {
    this.runner.meet(task);
    if (task.isUrgent) {
      this.urgent.push(task);
      return;
    }
    this.updateCounts();
    const [first, second] = this.cores;
    const ready = [first.owner, second.owner, ...this.queue].filter((other) => other !== undefined);
    if (ready.length > 0)
      this.fairFloor = Math.max(this.fairFloor, Math.min(...ready.map(({ fairCycles }) => fairCycles)));
    task.fairCycles = Math.max(task.fairCycles, this.fairFloor - (task.cycles > 0 ? SLEEPER_CREDIT : 0));

    const claim = (core: Core<T>): number => (core.isKept ? -NEVER : (core.task?.fairCycles ?? NEVER));
    const core = claim(second) > claim(first) ? second : first;
    if (claim(core) > task.fairCycles + WAKE_UP_MARGIN) {
      core.keptSince = this.timeline.now;
      this.switchTo(core, task);
    } else {
      this.enqueue(task);
      for (const kept of this.cores) kept.isSwitchDue ||= kept.isKept;
    }
  }

  /** A switch that had to wait happens when the task goes back to the program's code. */
  setLevel(task: T, level: number): void {
    const core = this.coreOf(task);
    if (core && task.level === Level.program) core.keptSince = this.timeline.now;
    task.level = level;
    if (core?.isSwitchDue) this.switchIfFair(core);
  }

  /** Takes a task off its core, because it sleeps or has ended. */
  remove(task: T): void {
    const core = this.coreOf(task);
    for (const list of [this.queue, this.urgent, this.cores[0].interrupted])
      if (list.includes(task)) list.splice(list.indexOf(task), 1);
    if (!core) return;
    core.task = undefined;
    const interrupted = core.interrupted.pop();
    if (!interrupted) this.runNext(core, NEVER);
    else {
      this.switchTo(core, interrupted, INTERRUPT_CYCLES);
      if (core.isSwitchDue) this.switchIfFair(core);
    }
  }

  /** Lets another task have the core, if one is ready. */
  yield(task: T): void {
    const core = this.coreOf(task);
    if (core && !task.isUrgent) this.runNext(core, NEVER);
  }

  /** Makes the kernel look at a task before it executes another instruction. */
  interrupt(task: T): void {
    task.needsAttention = true;
    this.endSpin(task);
  }

  /** After a change to the mappings, a loop may no longer do what it did. */
  endAllSpins(): void {
    const [first, second] = this.cores;
    for (const task of [first.task, second.task, ...first.interrupted, ...this.queue])
      if (task) this.endSpin(task);
  }

  /** 0 or 1, for a task that has a core. */
  coreNumberOf(task: T): number {
    return Number(this.cores[1].task === task);
  }

  /** Brings the running times of spinning tasks up to now. */
  updateCounts(): void {
    for (const core of this.cores) core.countFinishedRounds(this.timeline.now);
  }

  private coreOf(task: T): Core<T> | undefined {
    const [first, second] = this.cores;
    return first.task === task ? first : second.task === task ? second : undefined;
  }

  private otherThan(core: Core<T>): Core<T> {
    return this.cores[core === this.cores[0] ? 1 : 0];
  }

  private coreBehind(): Core<T> | undefined {
    const [first, second] = this.cores;
    if (!second.isRunning) return first.isRunning ? first : undefined;
    return first.isRunning && first.time <= second.time ? first : second;
  }

  /**
   * The board's alarms count only while no core runs, or an interrupt has a handler. Otherwise they ring as the time
   * passes them, and cut no turn short. So an alarm that changes nothing, such as a script's screenshot, cannot change
   * how threads interleave.
   */
  private nextEvent(isAnyRunning: boolean): number {
    const { alarms, board } = this.timeline;
    return Math.min(
      cycleAt(isAnyRunning ? this.nextAlarm : Math.min(alarms.nextAlarm, board.nextAlarm)),
      this.tickAt,
      this.cores[0].task?.spin?.checkAt ?? NEVER,
      this.cores[1].task?.spin?.checkAt ?? NEVER,
    );
  }

  private runCore(core: Core<T>, task: T, event: number): void {
    const { trap } = task;
    if (task.isHeld) {
      // Its core only keeps up with the other one, so that a single step costs it next to no time.
      const other = this.otherThan(core);
      const isOtherAhead = other.isRunning && !other.task?.isHeld;
      core.spend(Math.min(event, isOtherAhead ? other.time + 1 : NEVER) - core.time);
    } else if (trap) {
      // A thread may set a flag, make a system call and clear the flag again, all within one turn.
      const other = this.otherThan(core);
      if (other.task?.spin?.loop.holds() === false) other.endSpin(this.timeline.now);
      this.runner.enter(task);
      // If the handler throws, as it does to wait for piped input, the trap is handled again later.
      core.spend(this.hooks.handleTrap(task, trap), task);
      task.trap = undefined;
    } else if (task.needsAttention) {
      task.needsAttention = false;
      this.hooks.attendTo(task);
    } else {
      const turnEnd = this.shortcuts.turns ? nextMultiple(core.time, TURN) : core.time + 1;
      this.runner.run(core, task, this.otherThan(core), Math.min(event, turnEnd), event);
    }
    this.hasRun = true;
  }

  private handleChange(): void {
    this.checkPollsOfSpins();
    this.timeline.hasChange = false;
    this.hooks.afterChange();
  }

  private handleEvents(): void {
    const { timeline } = this;
    this.checkPollsOfSpins();
    timeline.alarms.advanceTo(timeline.ms);
    if (timeline.now < this.tickAt) return;
    this.updateCounts();
    for (const core of this.cores) this.switchIfFair(core);
    const needsTicks = this.queue.length > 0 || this.cores[0].task?.isUrgent;
    this.tickAt = needsTicks ? nextMultiple(timeline.now, TICK) : NEVER;
    this.lookForFreeze();
  }

  private switchIfFair(core: Core<T>): void {
    core.isSwitchDue = core.isKept;
    if (!core.isKept) this.runNext(core, core.task?.fairCycles ?? NEVER);
  }

  /** As on the board, the first core serves all interrupts. */
  private startUrgent(): void {
    const { urgent } = this;
    const [core] = this.cores;
    const index = urgent.findIndex(({ urgency, isHeld }) => !isHeld && urgency > (core.task?.level ?? 0));
    if (index < 0) return;
    const { now } = this.timeline;
    if (!core.task?.isUrgent) core.interruptedSince = now;
    if (this.tickAt === NEVER) this.tickAt = nextMultiple(now, TICK);
    this.switchTo(core, urgent.splice(index, 1)[0], INTERRUPT_CYCLES);
  }

  private lookForFreeze(): void {
    const [first] = this.cores;
    const before = this.timeline.now - FROZEN_CYCLES;
    const keepers = this.cores.flatMap(({ owner, keptSince }) =>
      owner && owner.level > Level.program && !owner.isHeld && keptSince <= before ? owner : [],
    );
    if (first.task?.isUrgent && first.interruptedSince <= before) this.hooks.onFreeze([first.task]);
    else if (keepers.length === this.cores.length) this.hooks.onFreeze(keepers);
  }

  private checkPollsOfSpins(): void {
    const { now } = this.timeline;
    for (const core of this.cores) {
      const spin = core.task?.spin;
      if (spin && (now >= spin.endsAt || spin.hasChanged(this.bus, now))) core.leaveSpinAt(now);
    }
  }

  private checkSpins(): void {
    const { now } = this.timeline;
    this.hasRun = false;
    this.spinCheckAt = nextMultiple(now, TURN);
    for (const core of this.cores) if (core.task?.spin?.loop.holds() === false) core.endSpin(now);
    this.checkPollsOfSpins();
  }

  private endSpin(task: T): void {
    this.coreOf(task)?.endSpin(this.timeline.now);
    task.spin = task.search.underWay = undefined;
  }

  private enqueue(task: T): void {
    if (this.tickAt === NEVER) this.tickAt = nextMultiple(this.timeline.now, TICK);
    this.queue.push(task);
  }

  /** Gives the core to the waiting task that has run least, if it has run less than `limit`. */
  private runNext(core: Core<T>, limit: number): void {
    const { queue } = this;
    core.keptSince = this.timeline.now;
    core.isSwitchDue = false;
    const least = Math.min(...queue.map(({ fairCycles }) => fairCycles));
    if (least >= limit) return;
    const [next] = queue.splice(
      queue.findIndex(({ fairCycles }) => fairCycles === least),
      1,
    );
    this.switchTo(core, next);
  }

  private switchTo(core: Core<T>, task: T, cycles: number = SWITCH_CYCLES): void {
    const { now } = this.timeline;
    core.countRoundsBefore(now);
    if (core.task && task.isUrgent) core.interrupted.push(core.task);
    else if (core.task) this.enqueue(core.task);
    core.task = task;
    core.time = Math.max(core.time, now);
    core.spend(cycles);

    // A task keeps its spin while it has no core, but much may have changed meanwhile.
    const { spin } = task;
    if (spin && (now >= spin.endsAt || !spin.loop.holds() || spin.hasChanged(this.bus, now)))
      core.endSpin(now);
  }
}
