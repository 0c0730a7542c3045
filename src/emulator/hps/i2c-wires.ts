/** A chip on the I²C bus. `start` and `write` return whether it acknowledges. `time` is when the byte was on the wire. */
export interface I2cTarget {
  readonly address: number;
  readonly maxKhz: number;
  start(reading: boolean, time: number): boolean;
  write(byte: number, time: number): boolean;
  read(): number;
  stop(): void;
}

/** From a START to its STOP. */
export interface I2cTransaction {
  readonly address: number;
  readonly written: number[];
  readonly read: number[];
  acknowledged: boolean;
}

/** When no chip drives it, the data line is pulled high. */
const FLOATING = 0xff;

/** The two wires between I2C0 and the chip, and what can go wrong with them. */
export class I2cWires {
  /** Something holds SCL low, so no byte is transferred. */
  stuck = false;
  /** How many of the coming address bytes, and data bytes, get no acknowledgement. */
  readonly nacks = { address: 0, data: 0 };
  onTransaction: ((transaction: I2cTransaction) => void) | undefined;
  /** Why the latest address reached no chip, if it did not. */
  refusal: 'pins' | 'address' | 'speed' | undefined;
  private selected = false;
  private transaction: I2cTransaction | undefined;

  constructor(
    private readonly target: I2cTarget,
    private readonly pins: { readonly i2c0Routed: boolean },
  ) {}

  start(address: number, reading: boolean, khz: number, time: number): boolean {
    const { target } = this;
    if (this.onTransaction) this.transaction ??= { address, written: [], read: [], acknowledged: true };
    if (!this.pins.i2c0Routed) this.refusal = 'pins';
    else this.refusal = address !== target.address ? 'address' : khz > target.maxKhz ? 'speed' : undefined;
    this.selected = !this.refusal && !this.refuses('address') && target.start(reading, time);
    return this.recordAck(this.selected);
  }

  write(byte: number, time: number): boolean {
    this.transaction?.written.push(byte);
    return this.recordAck(this.selected && !this.refuses('data') && this.target.write(byte, time));
  }

  read(): number {
    const byte = this.selected ? this.target.read() : FLOATING;
    this.transaction?.read.push(byte);
    return byte;
  }

  stop(): void {
    this.target.stop();
    this.selected = false;
    if (this.transaction) this.onTransaction?.(this.transaction);
    this.transaction = undefined;
  }

  private refuses(kind: 'address' | 'data'): boolean {
    if (this.nacks[kind] === 0) return false;
    this.nacks[kind]--;
    return true;
  }

  private recordAck(acknowledged: boolean): boolean {
    if (!acknowledged && this.transaction) this.transaction.acknowledged = false;
    return acknowledged;
  }
}
