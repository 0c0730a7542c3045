import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { plugPad, SOCAT } from '../../../test/support/pseudo-pad.js';
import { scratchFolder } from '../../../test/support/scratch.js';
import { eventually } from '../../../test/support/waiting.js';
import { linuxSerialPort } from '../../host/linux-serial-line.js';
import { SerialPad } from './serial-pad.js';

const button = (number, pressed) => [0x12, 0x22, number, pressed, 0x13];

describe.skipIf(!SOCAT)('on a pseudo-terminal', () => {
  async function open({ plugged = true } = {}) {
    const path = join(scratchFolder(), 'ttyPAD');
    const far = plugged ? await plugPad(path) : undefined;
    const said = [];
    const clock = { time: 0, now: () => (clock.time += 100) };
    const pad = new SerialPad(await linuxSerialPort(path), {
      clock,
      notify: (message) => said.push(message),
    });
    onTestFinished(() => pad.close());
    const buttonsBecome = (buttons) => eventually(() => pad.poll() === buttons);
    const receives = (end, packet) => eventually(() => pad.poll() >= 0 && end.packets().includes(packet));
    return { path, far, pad, said, buttonsBecome, receives };
  }

  it('sets 115200 baud, 8 bits and RTS/CTS, with nothing translated', async () => {
    const { path } = await open();
    const settings = execFileSync('stty', ['-F', path, '-a'], { encoding: 'utf8' }).split(/[\s;]+/);
    expect(settings).toEqual(
      expect.arrayContaining([
        '115200',
        'cs8',
        'crtscts',
        '-parenb',
        '-cstopb',
        '-ixon',
        '-echo',
        '-icanon',
        '-opost',
      ]),
    );
  });

  it('lights each button while it is held', async () => {
    const { far, buttonsBecome, receives } = await open();
    for (let number = 0; number < 5; number++) {
      far.send(...button(number, 1));
      await buttonsBecome(1 << number);
      await receives(far, `12210${number}0113`);
      far.send(...button(number, 0));
      await buttonsBecome(0);
      await eventually(() => far.packets().at(-1) === `12210${number}0013`);
    }
  });

  it('finds the next packet after noise, half a packet and a packet that comes byte by byte', async () => {
    const { far, pad, buttonsBecome } = await open();
    far.send(0xff, 0x13, 0x03, 0x04, 0x0d, 0x12, 0x12, 0x22, 0x00, ...button(9, 1), 0x12, 0x22, 1, 1);
    for (const byte of button(3, 1)) {
      expect(pad.poll()).toBe(0);
      far.send(byte);
      await setTimeout(5);
    }
    await buttonsBecome(0b01000);
  });

  it('shows a rounded number from the right and the panel, and clears them on closing', async () => {
    const { far, pad, receives } = await open();
    pad.showDigits(41.7);
    pad.showPanel('blue');
    for (const packet of ['1223000213', '1223010413', '122302ff13', '1224020013'])
      await receives(far, packet);
    await pad.close();
    await eventually(() => far.packets().includes('1224030013'));
    expect(far.packets().slice(-3)).toEqual(['122300ff13', '122301ff13', '1224030013']);
  });

  it('releases its buttons when unplugged, and shows everything again when plugged back in', async () => {
    const { path, far, pad, said, buttonsBecome, receives } = await open();
    pad.showPanel('green');
    far.send(...button(0, 1));
    await buttonsBecome(1);
    await far.unplug();
    await buttonsBecome(0);
    const again = await plugPad(path);
    await receives(again, '1224010013');
    again.send(...button(4, 1));
    await buttonsBecome(0b10000);
    expect(said).toEqual([expect.stringContaining('was unplugged'), expect.stringContaining('is connected')]);
  });

  it('says once that it is missing, and uses it when it is plugged in', async () => {
    const { path, pad, said, receives } = await open({ plugged: false });
    for (let frame = 0; frame < 20; frame++) pad.poll();
    expect(said).toEqual([expect.stringContaining('No serial pad was found')]);
    await receives(await plugPad(path), '1221000013');
  });
});

describe('SerialPad', () => {
  const clock = { now: () => 0 };
  function onScriptedLine() {
    const line = { incoming: [], room: Number.POSITIVE_INFINITY, written: [], unsent: () => 0, close() {} };
    line.read = (buffer) => {
      buffer.set(line.incoming);
      return line.incoming.splice(0).length;
    };
    line.write = (bytes) => {
      const taken = bytes.slice(0, line.room);
      line.written.push(...taken);
      return taken.length;
    };
    return { line, pad: new SerialPad({ name: 'pad', open: () => line }, { clock }) };
  }

  it('refuses a file that is not a serial port', async () => {
    const path = join(scratchFolder(), 'notes.txt');
    writeFileSync(path, '');
    const port = await linuxSerialPort(path);
    expect(() => new SerialPad(port, { clock })).toThrow('is not a serial port');
  });

  it('shows a tap between two polls once', () => {
    const { line, pad } = onScriptedLine();
    line.incoming.push(...button(2, 1), ...button(2, 0));
    expect([pad.poll(), pad.poll()]).toEqual([0b100, 0]);
  });

  it('builds no backlog while the line is blocked, and never breaks a packet', () => {
    const { line, pad } = onScriptedLine();
    line.room = 3;
    pad.poll();
    line.room = 0;
    for (let score = 0; score <= 9999; score++) {
      pad.showDigits(score);
      pad.poll();
    }
    line.room = 7;
    for (let frame = 0; frame < 20; frame++) pad.poll();
    expect(Buffer.from(line.written).toString('hex')).toMatch(
      /^(12210.0013){5}(12230.0913){4}(12230.ff13){2}$/,
    );
  });

  it('reads every packet, whatever noise comes before it and however the bytes are split', () => {
    const noise = fc.array(fc.oneof(fc.constantFrom(0x12, 0x13, 0x22, 0, 1), fc.nat(255)), { maxLength: 30 });
    const check = (steps) => {
      const { line, pad } = onScriptedLine();
      for (const [before, number, pressed, cut] of steps) {
        const bytes = [...before, ...button(number, pressed)];
        for (const part of [bytes.slice(0, cut), bytes.slice(cut)]) {
          line.incoming.push(...part);
          expect(pad.poll()).toBeLessThan(32);
        }
        expect((pad.poll() >> number) & 1).toBe(pressed);
      }
    };
    fc.assert(fc.property(fc.array(fc.tuple(noise, fc.nat(4), fc.nat(1), fc.nat(35))), check), {
      seed: 4,
      numRuns: 300,
    });
  });
});
