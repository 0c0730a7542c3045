import type { Registers } from '../registers.js';
import type { InstructionList } from './instruction-list.js';
import { FILLER } from './instructions.js';
import type { Profile } from './profile.js';

/** The GPU's four ports. It remembers what DATA_A and DATA_B hold, and writes them only when they differ. */
export class GpuPort {
  /** Bus accesses so far in `stream`, from which the sender learns the speed of the bus. */
  streamed = 0;
  private heldA = -1;
  private heldB = -1;

  constructor(
    private readonly registers: Registers,
    private readonly profile: Profile,
  ) {
    // An earlier program may have left WRREG high, and then our first push would make no edge.
    registers.write32(profile.wrreg, 0);
  }

  isFull(): boolean {
    return (this.registers.read32(this.profile.wrfull) & 1) === 1;
  }

  /** The GPU drops this silently when its FIFO is full. */
  push(dataA: number, dataB: number): void {
    if (dataB !== this.heldB) {
      this.registers.write32(this.profile.dataB, dataB);
      this.heldB = dataB;
    }
    this.selectAddress(dataA);
    this.pulse();
  }

  pushFiller(): void {
    this.selectAddress(FILLER);
    this.pulse();
  }

  /** Pushes a filler and reads WRFULL straight after the edge, before a slow GPU has had time to make room. */
  fillsWithFiller(): boolean {
    this.selectAddress(FILLER);
    this.registers.write32(this.profile.wrreg, 1);
    const full = this.isFull();
    this.registers.write32(this.profile.wrreg, 0);
    return full;
  }

  /** Pushes from `start` with no status reads, for about `accesses` bus accesses. Returns where it stopped. */
  stream(list: InstructionList, start: number, accesses: number): number {
    const { dataA, dataB, length } = list;
    let index = start;
    let spent = 0;
    for (; index < length && spent < accesses; index++) {
      spent += dataB[index] === this.heldB ? 3 : 4;
      this.push(dataA[index], dataB[index]);
    }
    this.streamed += spent;
    return index;
  }

  /** Pushes from `start` to `end`, reading WRFULL before each. Returns where it stopped. */
  pushUntilFull(list: InstructionList, start: number, end: number): number {
    let index = start;
    for (; index < end && !this.isFull(); index++) this.push(list.dataA[index], list.dataB[index]);
    return index;
  }

  /** Pushes at most `limit` fillers, reading WRFULL before each. Returns how many went in. */
  fill(limit: number): number {
    let count = 0;
    for (; count < limit && !this.isFull(); count++) this.pushFiller();
    return count;
  }

  private selectAddress(dataA: number): void {
    if (dataA === this.heldA) return;
    this.registers.write32(this.profile.dataA, dataA);
    this.heldA = dataA;
  }

  private pulse(): void {
    this.registers.write32(this.profile.wrreg, 1);
    this.registers.write32(this.profile.wrreg, 0);
  }
}
