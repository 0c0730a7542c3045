import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { findProgram } from '../../test/support/requirements.js';
import { evdevPacket, FakeSysroot, INPUT_DEVICES } from '../../test/support/sysroot.js';
import { findCapabilities, kindOf } from '../drivers/evdev/capabilities.js';
import { EvdevInputs } from '../drivers/evdev/inputs.js';
import { loadLibc } from './libc.js';
import { LinuxEvdev } from './linux-evdev.js';

async function open(sysroot) {
  const clock = { time: 0, now: () => clock.time };
  const notices = [];
  const inputs = new EvdevInputs(await LinuxEvdev.open(sysroot.path), {
    clock,
    notify: (text) => notices.push(text),
  });
  onTestFinished(() => inputs.close());
  const later = () => {
    clock.time += 500;
    return inputs.poll();
  };
  return { inputs, notices, later };
}

describe('evdev on files', () => {
  it('grabs each device that it uses, before it reads the keys', async () => {
    const sysroot = new FakeSysroot();
    writeFileSync(sysroot.describeInput('event0', 'accelerometer'), '');
    writeFileSync(sysroot.describeInput('event1', 'keyboard'), '');
    const ioctl = vi.spyOn(await loadLibc(), 'ioctl');
    onTestFinished(() => ioctl.mockRestore());
    await open(sysroot);
    expect(ioctl.mock.calls.map((call) => call.slice(1))).toEqual([
      [0x40044590, 1],
      [0x80604518, expect.anything()],
    ]);
  });

  it('finds devices by what they can do, whatever their number, and skips the accelerometer', async () => {
    const sysroot = new FakeSysroot();
    writeFileSync(sysroot.describeInput('event1', 'accelerometer'), evdevPacket([[1, 28, 1]]));
    writeFileSync(
      sysroot.describeInput('event12', 'mouse'),
      evdevPacket([
        [2, 0, -7],
        [2, 1, 3],
        [1, 0x110, 1],
      ]),
    );
    writeFileSync(sysroot.describeInput('event2', 'keyboard'), evdevPacket([[1, 105, 1]]));
    writeFileSync(
      sysroot.describeInput('event0', 'gamepad'),
      evdevPacket([
        [3, 0x10, -1],
        [1, 0x130, 1],
      ]),
    );
    const { inputs, notices } = await open(sysroot);
    expect(inputs.devices.map(({ kind }) => kind)).toEqual(['gamepad', 'keyboard', 'mouse']);
    expect(inputs.poll()).toEqual({
      keys: [105, 0x110],
      mouse: { dx: -7, dy: 3, wheel: 0 },
      gamepads: [{ x: -1, y: 0, buttons: [0x130] }],
    });
    expect(notices).toEqual([]);
  });

  it('knows a device that /proc does not list by its events', async () => {
    const sysroot = new FakeSysroot();
    sysroot.write('dev/input/event0', evdevPacket([[2, 0, 5]]));
    expect((await open(sysroot)).inputs.poll().mouse.dx).toBe(5);
  });

  it.skipIf(!findProgram('mkfifo'))(
    'never waits for a pipe, and joins a record that came in two parts',
    async () => {
      const sysroot = new FakeSysroot();
      const pipe = sysroot.describeInput('event0', 'keyboard');
      execFileSync('mkfifo', [pipe]);
      const { inputs } = await open(sysroot);
      const packet = evdevPacket([[1, 57, 1]]);
      expect(inputs.poll().keys).toEqual([]);
      appendFileSync(pipe, packet.subarray(0, 11));
      expect(inputs.poll().keys).toEqual([]);
      appendFileSync(pipe, packet.subarray(11));
      expect(inputs.poll().keys).toEqual([57]);
    },
  );

  it('finds a mouse that is plugged in later, releases its button when it is unplugged, and reports each event once', async () => {
    const sysroot = new FakeSysroot();
    const { notices, later } = await open(sysroot);
    const path = sysroot.describeInput('event0', 'mouse');
    for (let round = 0; round < 3; round++) {
      writeFileSync(path, evdevPacket([[1, 0x110, 1]]));
      expect(later().keys).toEqual([0x110]);
      rmSync(path);
      expect(later().keys).toEqual([]);
    }
    expect(notices).toEqual([
      expect.stringContaining('No USB mouse'),
      'USB Optical Mouse is connected.',
      expect.stringContaining('USB Optical Mouse was unplugged'),
    ]);
  });

  it('continues with the others when reading one device fails', async () => {
    const sysroot = new FakeSysroot();
    mkdirSync(sysroot.describeInput('event0', 'mouse'));
    writeFileSync(sysroot.describeInput('event1', 'keyboard'), evdevPacket([[1, 30, 1]]));
    const { inputs, later } = await open(sysroot);
    expect(later().keys).toEqual([30]);
    expect(inputs.devices).toEqual([{ name: 'USB Keyboard', kind: 'keyboard' }]);
  });
});

describe('/proc/bus/input/devices', () => {
  const kindIn = (block) =>
    kindOf(findCapabilities(`${block}\nH: Handlers=kbd mouse0 event3 \n\n`, 'event3'));

  it.each([
    ['mouse', 'B: KEY=1f0000 0 0 0 0\nB: REL=1943'],
    ['keyboard', 'B: KEY=1000000000007 ff9f207ac14057ff febeffdfffefffff fffffffffffffffe'],
    ['gamepad', 'B: KEY=7cdb000000000000 0 0 0 0\nB: ABS=3003f'],
    ['gamepad', 'B: KEY=fff00000000 0 0 0 0\nB: ABS=30027'],
    [undefined, 'N: Name="Power Button"\nB: KEY=10000000000000 0'],
  ])('finds a %s in 64-bit words', (kind, block) => expect(kindIn(block)).toBe(kind));

  it.each([
    ['mouse', INPUT_DEVICES.mouse],
    ['gamepad', 'B: KEY=fff 0 0 0 0 0 0 0 0 0\nB: ABS=30027'],
    ['keyboard', 'N: Name="gpio-keys"\nB: KEY=1000 40000800 0 0 0 0'],
    [undefined, 'N: Name="Power Button"\nB: KEY=100000 0 0 0'],
    [undefined, 'N: Name="ADXL34x accelerometer"\nB: KEY=10000000'],
  ])('finds a %s in 32-bit words', (kind, block) => expect(kindIn(block)).toBe(kind));

  it('does not take event12 for event1', () => {
    expect(findCapabilities(`${INPUT_DEVICES.mouse}\nH: Handlers=event12\n`, 'event1')).toBeUndefined();
  });

  it('gives a name and codes in range for any text', () => {
    const piece = fc.oneof(
      fc.string(),
      fc.constantFrom('\n', ' ', 'B: KEY=', 'B: REL=', 'N: Name=', 'ffffffff', '0'),
    );
    const check = (pieces) => {
      const listing = `H: Handlers=event0\n${pieces.join('')}`;
      const { name, keys } = findCapabilities(listing, 'event0');
      return typeof name === 'string' && [...keys].every((code) => code >= 0 && code < 0x340);
    };
    fc.assert(fc.property(fc.array(piece, { size: 'medium' }), check), { seed: 1, numRuns: 300 });
  });
});
