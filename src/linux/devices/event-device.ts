import { bytesOfWords } from '../../cpu/index.js';
import { EventType, FromEnd, KEY_COUNT, Sync } from '../../drivers/evdev/records.js';
import { type Capabilities, type EvdevHandle, UNPLUGGED } from '../../drivers/evdev/system.js';
import { fail } from '../errno.js';
import { OpenFile, Ready, type Status } from '../files/open-file.js';
import { ClockId, type Clocks, MICROSECONDS, wordsOfMs } from '../time/clocks.js';
import { bytesOf, type UserMemory, viewOf } from '../user-memory.js';

const RECORD_SIZE = 16;
/** The events that are kept for a reader that falls behind. */
const QUEUE_LENGTH = 256;
const ABSOLUTE_AXES = 64;
const USB_BUS = 3;
const EVDEV_VERSION = 0x010001;

/** The low byte of each EVIOC request. The byte above it is 'E', and above that is the size of the answer. */
// biome-ignore format: a table
const Request = {
  version: 0x01, id: 0x02, name: 0x06, properties: 0x09, keysDown: 0x18, leds: 0x19, switches: 0x1b, bits: 0x20,
  axis: 0x40, grab: 0x90, setClock: 0xa0,
} as const;

export interface InputEvent {
  readonly type: number;
  readonly code: number;
  readonly value: number;
}

/** Takes all the events that wait. Undefined means that the device was unplugged. */
export function takeEvents(handle: EvdevHandle): InputEvent[] | undefined {
  const buffer = new Uint8Array(QUEUE_LENGTH * RECORD_SIZE);
  const [length, view] = [handle.read(buffer), viewOf(buffer)];
  if (length === UNPLUGGED) return undefined;
  return Array.from({ length: length / RECORD_SIZE }, (_, index) => {
    const end = (index + 1) * RECORD_SIZE;
    return {
      type: view.getUint16(end - FromEnd.type, true),
      code: view.getUint16(end - FromEnd.code, true),
      value: view.getInt32(end - FromEnd.value, true),
    };
  });
}

export function bitmapOf(bits: Iterable<number>, count: number): Uint8Array {
  const bitmap = new Uint8Array(4 * Math.ceil(count / 32));
  for (const bit of bits) bitmap[bit >> 3] |= 1 << (bit & 7);
  return bitmap;
}

/** What a device can report, for each type of event. The list for `sync` is of the types themselves. */
export function codesOf({ keys, relativeAxes }: Capabilities, handle: EvdevHandle): number[][] {
  const absolute = Array.from({ length: ABSOLUTE_AXES }, (_, code) => code).filter(
    (code) => handle.axis(code)?.max,
  );
  const codes = [[0], [...keys], [...relativeAxes], absolute];
  return codes.with(
    EventType.sync,
    [...codes.keys()].filter((type) => codes[type].length > 0),
  );
}

/** An open /dev/input/event*. */
export class EventDeviceFile extends OpenFile {
  /** Each as the words of a `struct input_event`. */
  private readonly queue: number[][] = [];
  private received = 0;
  private isUnplugged = false;
  private isMonotonic = false;

  constructor(
    status: Status,
    flags: number,
    private readonly capabilities: Capabilities,
    private readonly handle: EvdevHandle,
    private readonly clocks: Clocks,
  ) {
    super(status, flags);
  }

  override get changes(): number {
    return this.received;
  }

  /** Call when input has arrived. It gives the events their time or, if `isDeaf`, drops them. */
  receive(isDeaf: boolean): void {
    const events = takeEvents(this.handle);
    this.isUnplugged = !events;
    if (!events || isDeaf) return;
    const clock = this.isMonotonic ? this.clocks.monotonic : this.clocks.realTime;
    const time = wordsOfMs(clock.ms(), MICROSECONDS, clock.baseSeconds);
    for (const { type, code, value } of events) {
      if (this.queue.length === QUEUE_LENGTH)
        this.queue.splice(0, QUEUE_LENGTH, [...time, Sync.dropped << 16, 0]);
      this.queue.push([...time, type | (code << 16), value]);
      this.received++;
    }
  }

  override read(length: number): Uint8Array | undefined {
    if (length < RECORD_SIZE) fail('EINVAL');
    if (this.isUnplugged) fail('ENODEV');
    if (this.queue.length === 0) return undefined;
    return bytesOfWords(this.queue.splice(0, Math.floor(length / RECORD_SIZE)).flat());
  }

  /** A program may write events to light a keyboard's LEDs. */
  override write(bytes: Uint8Array): number {
    return bytes.length % RECORD_SIZE === 0 ? bytes.length : fail('EINVAL');
  }

  override poll(): number {
    return this.isUnplugged
      ? Ready.error | Ready.hangUp
      : Ready.write | (this.queue.length > 0 ? Ready.read : 0);
  }

  override ioctl(request: number, argument: number, user: UserMemory): number {
    const [number, size] = [request & 0xff, (request >> 16) & 0x3fff];
    if (((request >> 8) & 0xff) !== 0x45) fail('EINVAL');
    if (number === Request.setClock) this.isMonotonic = user.word(argument) === ClockId.monotonic;
    if (number === Request.setClock || number === Request.grab) return 0;
    const answer = this.answer(number).subarray(0, size);
    user.write(argument, answer);
    const hasFixedSize = number <= Request.id || number >= Request.axis;
    return hasFixedSize ? 0 : answer.length;
  }

  override close(): void {
    this.handle.close();
  }

  private answer(number: number): Uint8Array {
    const { capabilities, handle } = this;
    if (number === Request.version) return bytesOfWords([EVDEV_VERSION]);
    if (number === Request.id) return bytesOfWords([USB_BUS, 0]);
    if (number === Request.name) return bytesOf(`${capabilities.name}\0`);
    if (number === Request.keysDown) return bitmapOf(handle.keysDown(), KEY_COUNT);
    if (number === Request.properties || number === Request.leds || number === Request.switches)
      return bitmapOf([], 1);
    if (number >= Request.bits && number < Request.axis) {
      const type = number - Request.bits;
      const count = type === EventType.key ? KEY_COUNT : type === EventType.absolute ? ABSOLUTE_AXES : 32;
      return bitmapOf(codesOf(capabilities, handle)[type] ?? [], count);
    }
    const axis =
      number >= Request.axis && number < Request.axis + ABSOLUTE_AXES && handle.axis(number - Request.axis);
    return axis ? bytesOfWords([axis.value, axis.min, axis.max, 0, 0, 0]) : fail('EINVAL');
  }
}
