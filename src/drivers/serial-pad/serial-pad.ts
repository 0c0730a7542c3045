import type { Clock } from '../../common/clock.js';
import { ColendaError, codeOf, messageOf } from '../../common/errors.js';
import { onlyOnce } from '../../common/only-once.js';
import { withDecimals } from '../digits/segments.js';
import { Outbox } from './outbox.js';
import {
  BLANK_DIGIT,
  BUTTON_COUNT,
  ButtonReader,
  Command,
  DIGIT_COUNT,
  PANEL_PRESETS,
  type PanelPreset,
  packet,
} from './protocol.js';
import { HUNG_UP, type SerialLine, type SerialPort } from './serial-line.js';

export interface SerialPadOptions {
  readonly clock: Clock;
  /** Called once for each message that the pad is missing, unplugged or connected. */
  readonly notify?: (message: string) => void;
}

const RETRY_MS = 500;
/** As much as the kernel keeps, and twenty times what the line carries in a frame. */
const READ_BYTES = 4096;
const CLOSE_WAITS = 10;
const CLOSE_WAIT_MS = 5;

/** Five lit buttons, six digits and an LCD panel on a serial line. It may be unplugged at any time. */
export class SerialPad {
  private readonly outbox = new Outbox();
  private readonly buffer = new Uint8Array(READ_BYTES);
  private readonly clock: Clock;
  private readonly notifyOnce: (message: string) => void;
  private reader = new ButtonReader();
  private line: SerialLine | undefined;
  private lit = -1;
  private digits: string | undefined;
  private nextTry = 0;

  /** A pad that is not plugged in yet is used when it appears. A port that can never work is an error. */
  constructor(
    private readonly port: SerialPort,
    { clock, notify }: SerialPadOptions,
  ) {
    this.clock = clock;
    this.notifyOnce = onlyOnce(notify);
    try {
      this.line = port.open();
    } catch (error) {
      if (error instanceof ColendaError) throw error;
      this.reportOpenError(error);
    }
  }

  get connected(): boolean {
    return this.line !== undefined;
  }

  /**
   * Call once a frame. Returns bit n set while button n is down, with a tap since the last call counted once.
   * It also lights those buttons, and sends what `showDigits` and `showPanel` changed.
   */
  poll(): number {
    const line = this.line ?? this.reconnect();
    if (!line) return 0;
    const length = line.read(this.buffer);
    this.reader.feed(this.buffer, length);
    const buttons = this.reader.take();
    this.light(buttons);
    if (length !== HUNG_UP && this.outbox.sendTo(line)) return buttons;

    this.disconnect();
    this.notifyOnce(
      `The serial pad at ${this.port.name} was unplugged. It will work again when it is plugged back in.`,
    );
    return 0;
  }

  /** Right-aligned, and a number is rounded. The pad has only numerals, so any other character is a blank. */
  showDigits(text: string | number): void {
    const digits = typeof text === 'number' ? withDecimals(text, 0) : text;
    if (digits === this.digits) return;
    this.digits = digits;
    for (let place = 0; place < DIGIT_COUNT; place++) {
      const numeral = Number.parseInt(digits.charAt(digits.length - 1 - place), 10);
      this.set(Command.digit, place, Number.isNaN(numeral) ? BLANK_DIGIT : numeral);
    }
  }

  showPanel(preset: PanelPreset): void {
    const number = PANEL_PRESETS.indexOf(preset);
    if (number < 0) throw new RangeError(`preset must be one of ${PANEL_PRESETS.join(', ')}, got ${preset}`);
    this.outbox.set(Command.panel << 8, packet(Command.panel, number, 0));
  }

  /** Turns off the LEDs and digits, and waits at most 50 ms for those packets to be sent. */
  async close(): Promise<void> {
    const { line, outbox } = this;
    this.nextTry = Number.POSITIVE_INFINITY;
    if (!line) return;
    this.line = undefined;
    this.light(0);
    if (this.digits !== undefined) this.showDigits('');
    if (outbox.has(Command.panel << 8)) this.showPanel('logo');
    for (let waits = 0; waits < CLOSE_WAITS && outbox.sendTo(line); waits++) {
      if (outbox.isEmpty && line.unsent() === 0) break;
      // This waits in real time, because the serial line is real even when the game's clock is virtual.
      await new Promise((resolve) => setTimeout(resolve, CLOSE_WAIT_MS));
    }
    line.close();
  }

  private light(buttons: number): void {
    if (buttons === this.lit) return;
    this.lit = buttons;
    for (let led = 0; led < BUTTON_COUNT; led++) this.set(Command.led, led, (buttons >> led) & 1);
  }

  private set(command: number, place: number, value: number): void {
    this.outbox.set((command << 8) | place, packet(command, place, value));
  }

  private disconnect(): void {
    this.line?.close();
    this.line = undefined;
    this.reader = new ButtonReader();
  }

  private reconnect(): SerialLine | undefined {
    const now = this.clock.now();
    if (now < this.nextTry) return undefined;
    this.nextTry = now + RETRY_MS;
    try {
      this.line = this.port.open();
      this.outbox.resendAll();
      this.notifyOnce(`The serial pad at ${this.port.name} is connected.`);
    } catch (error) {
      // The user already knows that the pad is missing.
      if (codeOf(error) !== 'ENOENT') this.reportOpenError(error);
    }
    return this.line;
  }

  private reportOpenError(error: unknown): void {
    const code = codeOf(error);
    if (code === 'ENOENT') {
      this.notifyOnce(
        `No serial pad was found at ${this.port.name}. Check the path, or plug it in at any time.`,
      );
    } else {
      const remedy =
        code === 'EACCES' ? 'join the dialout group, or use sudo' : 'check the path and the cable';
      this.notifyOnce(
        `The serial pad at ${this.port.name} cannot be opened (${messageOf(error)}): ${remedy}.`,
      );
    }
  }
}
