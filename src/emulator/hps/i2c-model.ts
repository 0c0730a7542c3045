import type { Registers } from '../../common/registers.js';
import { hex, noRegister, type ReportMisuse, readOnly } from '../misuse.js';
import type { I2cWires } from './i2c-wires.js';
import type { ResetManagerModel } from './managers.js';

// Restated from the controller's manual rather than imported, so that tests catch a wrong constant in the driver.
const CON = 0x00;
const TAR = 0x04;
const DATA_CMD = 0x10;
const SS_HCNT = 0x14;
const SS_LCNT = 0x18;
const FS_HCNT = 0x1c;
const FS_LCNT = 0x20;
const INTR_MASK = 0x30;
const RAW_INTR_STAT = 0x34;
const RX_TL = 0x38;
const TX_TL = 0x3c;
const ENABLE = 0x6c;
const STATUS = 0x70;
const TXFLR = 0x74;
const RXFLR = 0x78;
const TX_ABRT_SOURCE = 0x80;
const ENABLE_STATUS = 0x9c;
const COMP_PARAM_1 = 0xf4;
const COMP_TYPE = 0xfc;

// biome-ignore format: a table
const Flag = {
  rxUnder: 1 << 0, rxOver: 1 << 1, rxFull: 1 << 2, txOver: 1 << 3, txEmpty: 1 << 4,
  txAbort: 1 << 6, activity: 1 << 8, stop: 1 << 9, start: 1 << 10,
} as const;
const Abort = { addressNack: 1 << 0, dataNack: 1 << 3, masterDisabled: 1 << 11, requested: 0 } as const;
const Command = { read: 1 << 8, stop: 1 << 9, restart: 1 << 10 } as const;
const Con = { master: 1 << 0, speed: 3 << 1, standard: 1 << 1, tenBit: 1 << 4, restart: 1 << 5 } as const;
const TAR_TEN_BIT = 1 << 12;

/** The flags that reading each register clears. */
// biome-ignore format: a table
const CLEARS: ReadonlyMap<number, number> = new Map([
  [0x40, ~0], [0x44, Flag.rxUnder], [0x48, Flag.rxOver], [0x4c, Flag.txOver], [0x50, 0], [0x54, Flag.txAbort],
  [0x58, 0], [0x5c, Flag.activity], [0x60, Flag.stop], [0x64, Flag.start],
]);
// biome-ignore format: a table
const RESET_VALUES: readonly (readonly [offset: number, value: number])[] = [
  [CON, 0x7d], [TAR, 0x1055], [SS_HCNT, 400], [SS_LCNT, 470], [FS_HCNT, 60], [FS_LCNT, 130],
  [INTR_MASK, 0x8ff], [RX_TL, 0], [TX_TL, 0], [COMP_PARAM_1, 0x003f3fea], [COMP_TYPE, 0x44570140],
];

const STATUS_REGISTERS: readonly number[] = [
  RAW_INTR_STAT,
  STATUS,
  TXFLR,
  RXFLR,
  TX_ABRT_SOURCE,
  ENABLE_STATUS,
];

const FIFO_DEPTH = 64;
const CLOCK_KHZ = 100_000;
const DISABLE_LAG_MS = 0.02;
/** ABORT is ignored for this many periods of SCL after enabling. It is the wait in Linux's `__i2c_dw_disable`. */
const ENABLE_PERIODS = 10;
const BITS_PER_BYTE = 9;
const NONE = -1;

/** I2C0, from 0xFFC04000. Each byte takes time on the wire, and each access first does whatever was due until then. */
export class I2cModel implements Registers {
  /** Linux's driver stays bound, and its interrupt handler clears every flag that is not masked. */
  kernelHandlesInterrupts = true;

  private settings = new Map(RESET_VALUES);
  private readonly tx: number[] = [];
  private readonly rx: number[] = [];
  private flags = 0;
  private abortSource = 0;
  private enabled = false;
  private disabledAt = Number.NEGATIVE_INFINITY;
  private abortsFrom = 0;
  private aborting = false;
  /** The direction bit of the transfer that holds the bus. */
  private direction = NONE;
  /** The command on the wire, and the time at which it began. With no command, the earliest time for the next one. */
  private command = NONE;
  private wireTime = 0;
  private khz = this.sclKhz();

  constructor(
    private readonly clock: { readonly time: number },
    readonly wires: I2cWires,
    private readonly resets: ResetManagerModel,
    private readonly report: ReportMisuse,
  ) {
    resets.onI2c0Reset = () => this.reset();
  }

  /** True from a START until its STOP. */
  get holdsBus(): boolean {
    this.catchUp();
    return this.active;
  }

  /** What explains a controller that gives no answer. Reading it changes nothing. */
  get state() {
    return {
      holdsBus: this.holdsBus,
      isInReset: this.resets.i2c0InReset,
      isEnabled: this.enabled,
      isMaster: (this.setting(CON) & Con.master) !== 0,
      address: this.setting(TAR),
      khz: this.khz,
      refusal: this.wires.refusal,
      received: this.rx.length,
    };
  }

  read32(offset: number): number {
    if (!this.answers()) return 0;
    switch (offset) {
      case DATA_CMD:
        if (this.rx.length === 0) this.raise(Flag.rxUnder);
        return this.rx.shift() ?? 0;
      case RAW_INTR_STAT:
        return this.flags | this.levelFlags();
      case ENABLE:
        return Number(this.enabled) | (Number(this.aborting) << 1);
      case ENABLE_STATUS:
        return Number(this.running);
      case STATUS:
        return this.status();
      case TXFLR:
        return this.tx.length;
      case RXFLR:
        return this.rx.length;
      case TX_ABRT_SOURCE:
        return this.abortSource;
      case CON:
        return (this.setting(CON) & ~Con.tenBit) | (this.setting(TAR) & TAR_TEN_BIT ? Con.tenBit : 0);
    }
    const cleared = CLEARS.get(offset);
    if (cleared === undefined) return this.setting(offset);
    this.flags &= ~cleared;
    if (cleared & Flag.txAbort) this.abortSource = 0;
    return 0;
  }

  write32(offset: number, value: number): void {
    if (!this.answers()) return;
    if (offset === DATA_CMD) this.push(value & 0x7ff);
    else if (offset === ENABLE) this.setEnable(value);
    else this.configure(offset, value & 0xffff);
  }

  /** Completes the commands that are due by now. */
  catchUp(): void {
    const { time } = this.clock;
    while (!this.wires.stuck) {
      if (this.command === NONE) {
        if (this.aborting) this.abort(Abort.requested);
        this.command = this.tx.shift() ?? NONE;
        if (this.command === NONE) break;
      }
      const { command } = this;
      const addresses = this.needsAddress(command);
      const end = this.endOf(command);
      if (end > time) return;
      this.wireTime = end;
      this.command = NONE;
      this.execute(command, addresses);
    }
    this.wireTime = time;
  }

  /** See `PolledDevice`. */
  nextChange(offset: number): number | undefined {
    const isPlain = STATUS_REGISTERS.includes(offset) || offset === ENABLE || this.settings.has(offset);
    if (!isPlain || this.resets.i2c0InReset) return undefined;
    this.catchUp();
    const disabling = this.disabledAt > this.clock.time ? this.disabledAt : Number.POSITIVE_INFINITY;
    return this.command === NONE || this.wires.stuck
      ? disabling
      : Math.min(disabling, this.endOf(this.command));
  }

  private needsAddress(command: number): boolean {
    return (command & Command.read) !== this.direction || (command & Command.restart) !== 0;
  }

  /** When the command on the wire will be complete. */
  private endOf(command: number): number {
    const addressBits = this.needsAddress(command) ? BITS_PER_BYTE + 1 : 0;
    return this.wireTime + (BITS_PER_BYTE + addressBits + (command & Command.stop ? 1 : 0)) / this.khz;
  }

  private get active(): boolean {
    return this.direction !== NONE || this.command !== NONE || this.tx.length > 0;
  }

  /** Disabling takes a moment, and never finishes while the bus is held. */
  private get running(): boolean {
    return this.enabled || this.active || this.clock.time < this.disabledAt;
  }

  private answers(): boolean {
    if (!this.resets.i2c0InReset) {
      this.catchUp();
      return true;
    }
    this.report({
      kind: 'device-in-reset',
      message: 'I2C0 was accessed while PERMODRST holds it in reset.',
      remedy: 'First clear bit 12 of PERMODRST, at 0xffd05014.',
    });
    return false;
  }

  private setting(offset: number): number {
    const value = this.settings.get(offset);
    if (value === undefined) this.report(noRegister('I2C0', offset));
    return value ?? 0;
  }

  private configure(offset: number, value: number): void {
    const { settings, running } = this;
    if (offset === INTR_MASK || offset === RX_TL || offset === TX_TL) settings.set(offset, value);
    else if (offset === TAR) {
      if (!this.active) settings.set(offset, value);
    } else if (offset === CON) {
      if (!running) settings.set(offset, value);
    } else if (offset === SS_HCNT || offset === FS_HCNT) {
      if (!running) settings.set(offset, Math.max(6, value));
    } else if (offset === SS_LCNT || offset === FS_LCNT) {
      if (!running) settings.set(offset, Math.max(8, value));
    } else {
      const exists = settings.has(offset) || CLEARS.has(offset) || STATUS_REGISTERS.includes(offset);
      this.report(exists ? readOnly(`Register ${hex(offset)} of I2C0`) : noRegister('I2C0', offset));
    }
    this.khz = this.sclKhz();
  }

  private sclKhz(): number {
    const standard = (this.setting(CON) & Con.speed) === Con.standard;
    const high = this.setting(standard ? SS_HCNT : FS_HCNT) + 8;
    const low = this.setting(standard ? SS_LCNT : FS_LCNT) + 1;
    return CLOCK_KHZ / (high + low);
  }

  private setEnable(value: number): void {
    const enable = (value & 1) !== 0;
    if (enable && !this.enabled) this.abortsFrom = this.clock.time + ENABLE_PERIODS / this.khz;
    if (value & 2 && enable && this.clock.time >= this.abortsFrom) this.aborting = true;
    if (this.enabled && !enable) {
      this.disabledAt = this.clock.time + DISABLE_LAG_MS;
      this.tx.length = this.rx.length = 0;
    }
    this.enabled = enable;
  }

  private push(command: number): void {
    if (!this.enabled || this.flags & Flag.txAbort) return;
    if (!(this.setting(CON) & Con.master)) this.abort(Abort.masterDisabled);
    else if (this.tx.length === FIFO_DEPTH) this.raise(Flag.txOver);
    else this.tx.push(command);
  }

  private execute(command: number, addresses: boolean): void {
    const reading = command & Command.read;
    if (addresses && !this.sendAddress(reading)) this.abort(Abort.addressNack);
    else if (!reading && !this.wires.write(command & 0xff, this.wireTime)) this.abort(Abort.dataNack);
    else {
      if (reading) this.receive(this.wires.read());
      if (command & Command.stop) this.stop();
    }
  }

  private sendAddress(direction: number): boolean {
    if (!(this.setting(CON) & Con.restart)) this.stop();
    this.direction = direction;
    this.raise(Flag.start | Flag.activity);
    // With any of the upper bits set, this is not a 7-bit address, and no chip acknowledges it.
    return this.wires.start(this.setting(TAR), direction !== 0, this.khz, this.wireTime);
  }

  private receive(byte: number): void {
    if (this.rx.length === FIFO_DEPTH) this.raise(Flag.rxOver);
    else if (this.enabled) this.rx.push(byte);
  }

  private stop(): void {
    if (this.direction === NONE) return;
    this.direction = NONE;
    this.wires.stop();
    this.raise(Flag.stop);
  }

  private abort(source: number): void {
    this.tx.length = this.rx.length = 0;
    this.aborting = false;
    this.stop();
    this.raise(Flag.txAbort);
    if (this.flags & Flag.txAbort) this.abortSource |= source;
  }

  private raise(flags: number): void {
    this.flags |= this.kernelHandlesInterrupts ? flags & ~this.setting(INTR_MASK) : flags;
  }

  private levelFlags(): number {
    const rxFull = this.rx.length > this.setting(RX_TL);
    const txEmpty = this.tx.length <= this.setting(TX_TL) && this.running;
    return (rxFull ? Flag.rxFull : 0) | (txEmpty ? Flag.txEmpty : 0);
  }

  private status(): number {
    const { active, tx, rx } = this;
    const bits = [
      active,
      tx.length < FIFO_DEPTH,
      !tx.length,
      rx.length > 0,
      rx.length === FIFO_DEPTH,
      active,
    ];
    return bits.reduce((word, set, bit) => word | (Number(set) << bit), 0);
  }

  private reset(): void {
    this.stop();
    this.settings = new Map(RESET_VALUES);
    this.khz = this.sclKhz();
    this.tx.length = this.rx.length = this.flags = this.abortSource = 0;
    this.enabled = this.aborting = false;
    this.disabledAt = Number.NEGATIVE_INFINITY;
    this.command = NONE;
  }
}
