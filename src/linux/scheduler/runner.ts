import { type AccessSize, type Cpu, type Device, type IdleLoop, SP, type Stop } from '../../cpu/index.js';
import type { AddressSpace } from '../../emulator/address-space.js';
import { BUS_ACCESS_MS } from '../../emulator/bus.js';
import { cycleAt, microseconds, msOf, NEVER, ZERO_CYCLES } from './cycles.js';
import { type Poll, Spin } from './spin.js';
import { Core, type Task, type TaskObserver } from './task.js';
import type { Timeline } from './timeline.js';

const ACCESS_CYCLES = microseconds(BUS_ACCESS_MS * 1000);
/** A thread that gets the same answer this many times more is probably waiting. */
const REPEATS_BEFORE_SEARCH = 2;
/** A shorter wait is quicker to run than to recognise. */
const SHORTEST_SKIP = microseconds(12);
/** How far below the stack pointer the functions that a loop calls may keep their variables. */
const CALLED_FRAMES_SIZE = 0x10000;
/**
 * A loop may change and restore words that other threads can see, as when it locks and unlocks a mutex. They see only
 * one point of it while it is skipped, so after this time it is executed again, and comes to rest at another point.
 */
const LONGEST_SHARED_SPIN = microseconds(2000);

/**
 * Executes a stretch of one core's instructions, and stands between them and the devices.
 *
 * A core may compute ahead of the other one, but it makes a device access only when the other has reached the same
 * time. So the devices get the accesses of both cores in the order of their times, as on the board.
 */
export class Runner implements Device {
  observe: ((task: Task) => TaskObserver) | undefined;
  private core = new Core();
  private other = new Core();
  private task!: Task;
  /** The time of the scheduler's next event. No access is made from then on. */
  private event = ZERO_CYCLES;
  /** The accesses so far, while a search for a spin is on. One that changed something is undefined. */
  private accesses: (Poll | undefined)[] | undefined;
  /** Of the latest access. */
  private address = 0;
  /** While a core polls ahead of the other, no device hears of it. Until this time it gets its last answer again. */
  private sameUntil = ZERO_CYCLES;
  private seemsToWait = false;
  private isHalted = false;

  constructor(
    private readonly cpu: Cpu,
    private readonly bus: AddressSpace,
    private readonly timeline: Timeline,
    private readonly skipsSpins: boolean,
  ) {}

  /** Runs until about `until`, or until the task traps, has to let the other core catch up, or is found to spin. */
  run(core: Core, task: Task, other: Core, until: number, event: number): void {
    const { cpu } = this;
    const { search, registers, stepping } = task;
    this.core = core;
    this.other = other;
    this.task = task;
    this.meet(task);
    this.event = event;
    this.seemsToWait = false;
    this.sameUntil = 0;
    const untilSearch = this.skipsSpins && !stepping ? search.dueAt - task.cycles : NEVER;
    this.accesses = untilSearch > 0 ? undefined : [];
    const stop: Stop = this.accesses
      ? cpu.findIdleLoop(registers, Math.min(search.budget, event - core.time))
      : stepping
        ? cpu.step(registers)
        : cpu.run(registers, Math.min(until - core.time, untilSearch));
    if (stepping && cpu.instructions > 0) stepping.hasMoved = task.needsAttention = true;
    core.spend(cpu.cycles);
    core.instructions += cpu.instructions;

    if (stop.kind === 'idle') task.spin = this.spinOf(stop.loop);
    else if (stop.kind !== 'budget' && stop.kind !== 'device') task.trap = stop;
    if (task.spin) task.observer?.spins();
    if (this.accesses && !task.spin) search.postpone(task.cycles);
    if (this.seemsToWait) search.hurry(task.cycles);
  }

  /** Gives a task its observer, if it has none yet. */
  meet(task: Task): void {
    task.observer ??= this.observe?.(task);
  }

  /** The task that runs, or ran last. */
  get current(): Task {
    return this.task;
  }

  /** For a device that hangs: the current instruction is the last one, and stays at the PC. */
  halt(): { task: Task; address: number } {
    this.isHalted = true;
    return { task: this.task, address: this.address >>> 0 };
  }

  read(address: number, size: AccessSize): number {
    const { bus } = this;
    const { search, observer } = this.task;
    const time = this.core.time + this.cpu.cycles;
    this.address = address;
    const isRepeated = address === search.lastAddress;
    if (isRepeated && size === 4 && time < this.sameUntil) {
      observer?.pollsAgain(time);
      this.cpu.spend(ACCESS_CYCLES);
      return search.lastValue;
    }
    // A core that only waits need not change places with the other one at every poll.
    const readsAhead = (isRepeated || this.accesses) && this.isAhead(time) && this.isSteady(address, time);
    if (!readsAhead && !this.takeTurn()) return 0;

    const isPoll = this.accesses && bus.nextChange(address) !== undefined;
    this.accesses?.push(
      isPoll ? { address: wordAt(address), value: bus.peek(wordAt(address)), time } : undefined,
    );
    const value = bus.read(address, size);
    observer?.read(address | 0, value);
    search.repeats = isRepeated && value === search.lastValue ? search.repeats + 1 : 0;
    search.lastAddress = address;
    search.lastValue = value;
    if (search.repeats > 0) observer?.pollsAgain(time);
    if (search.repeats === REPEATS_BEFORE_SEARCH) this.searchIfWaiting(address, time);
    this.finishAccess(address);
    const isWaiting = readsAhead && size === 4 && search.repeats > REPEATS_BEFORE_SEARCH && !this.accesses;
    this.sameUntil = isWaiting ? Math.min(this.event, cycleAt(bus.nextChange(address) ?? 0)) : 0;
    return value;
  }

  write(address: number, size: AccessSize, value: number): void {
    const { task } = this;
    this.address = address;
    if (!this.takeTurn()) return;
    const { observer } = task;
    if (observer !== undefined && address >> 12 !== observer.ignoredPage)
      observer.write(address | 0, value | 0);
    if (this.accesses) this.accesses.push(this.writeInSearch(address, size, value));
    else this.bus.write(address, value, size);
    task.search.lastAddress = 0;
    this.finishAccess(address);
  }

  /** A write that changes nothing counts as a poll. */
  private writeInSearch(address: number, size: AccessSize, value: number): Poll | undefined {
    const { bus } = this;
    const time = this.core.time + this.cpu.cycles;
    const before = bus.isLatch(address) ? bus.read(address) : undefined;
    bus.write(address, value, size);
    return before !== undefined && bus.read(address) === before
      ? { address, value: before, time }
      : undefined;
  }

  private isAhead(time: number): boolean {
    return time > this.other.time && this.other.isRunning && time < this.event;
  }

  /** Whether a register is known to keep its value until after `time`. */
  private isSteady(address: number, time: number): boolean {
    return (this.bus.nextChange(address) ?? 0) > msOf(time);
  }

  /** Returns false if the access must wait. Its instruction then starts again in a later run. */
  private takeTurn(): boolean {
    // As an argument, V8 would often allocate this number, at every access.
    const time = this.core.time + this.cpu.cycles;
    if ((time >= this.event || this.isAhead(time)) && this.cpu.stopBeforeAccess()) return false;
    this.timeline.advanceTo(Math.min(time, this.event));
    return true;
  }

  private finishAccess(address: number): void {
    const { cpu } = this;
    if (this.isHalted && !cpu.stopBeforeAccess()) cpu.stopAfterAccess();
    cpu.spend(ACCESS_CYCLES);
    const spin = this.other.task?.spin;
    if (spin) this.checkOtherSpin(spin, address);
  }

  /** The access may have changed what the other core is waiting for. */
  private checkOtherSpin(spin: Spin, address: number): void {
    if (!spin.pollsNear(address)) return;
    const { now } = this.timeline;
    const changed = spin.changedPoll(this.bus, now);
    if (changed) this.other.endSpin(now - changed.time);
    if (changed || spin.checkAt < this.event) this.cpu.stopAfterAccess();
  }

  private searchIfWaiting(address: number, time: number): void {
    if (!this.skipsSpins || this.accesses || !this.isSteady(address, time + SHORTEST_SKIP)) return;
    this.seemsToWait = true;
    this.cpu.stopAfterAccess();
  }

  /** The loop as a spin, unless it changes a device. */
  private spinOf(loop: IdleLoop): Spin | undefined {
    const { task, accesses = [] } = this;
    const start = this.core.time - loop.cycles;
    const polls: Poll[] = [];
    for (const poll of accesses.slice(accesses.length - loop.deviceAccesses)) {
      if (!poll) return undefined;
      polls.push({ address: poll.address, value: poll.value, time: poll.time - start });
    }
    const stackBottom = task.registers.get(SP) - CALLED_FRAMES_SIZE;
    const isPrivate = loop.restoredWords.every(
      (address) => address >= stackBottom && address < task.stackTop,
    );
    const spin = new Spin(loop, polls, isPrivate ? NEVER : this.core.time + LONGEST_SHARED_SPIN);
    return spin.changedPoll(this.bus, this.timeline.now) ? undefined : spin;
  }
}

const wordAt = (address: number): number => address & ~3;
