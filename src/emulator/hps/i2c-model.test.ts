import { describe, expect, it } from 'vitest';
import { FakeBoard } from '../../../test/fakes/fake-board.js';

/** The manual's start-up sequence, with `changes` in place of its values. Null leaves a register alone. */
function start(changes = {}, { routed = true } = {}) {
  const emulator = new FakeBoard();
  const { systemManager, resetManager, i2c0 } = emulator.regions;
  if (routed) for (const offset of [0x49c, 0x4a0]) systemManager.write32(offset, 1);
  resetManager.write32(0x14, 0xe003);
  const { mask = 0, con = 0x65, tar = 0x53, high = 90, low = 160 } = changes;
  for (const [offset, value] of [
    [0x30, mask],
    [0x00, con],
    [0x04, tar],
    [0x1c, high],
    [0x20, low],
    [0x6c, 1],
  ]) {
    if (value !== null) i2c0.write32(offset, value);
  }
  const wait = (ms) => emulator.clock.advance(ms);
  const push = (...commands) => {
    for (const command of commands) i2c0.write32(0x10, command);
  };
  const send = (...commands) => {
    push(...commands);
    wait(5);
  };
  return { emulator, i2c0, push, send, wait, read: (offset) => i2c0.read32(offset) };
}

describe('the managers', () => {
  it('refuse an access to I2C0 in reset, a needless pin change, and a change to another reset line', () => {
    const { i2c0, systemManager, resetManager } = new FakeBoard().regions;
    expect(() => i2c0.read32(0xfc)).toThrow('in reset');
    expect(() => systemManager.write32(0x704, 0)).toThrow('Write it only when it differs');
    expect(() => systemManager.read32(0x127)).toThrow('no modelled register at 0x127');
    expect(() => resetManager.write32(0x14, 0)).toThrow("other than I2C0's");
  });

  it('return I2C0 to its reset values', () => {
    const { emulator, read } = start();
    for (const value of [0xf003, 0xe003]) emulator.regions.resetManager.write32(0x14, value);
    const expected = [
      [0x00, 0x7d],
      [0x04, 0x1055],
      [0x14, 400],
      [0x18, 470],
      [0x1c, 60],
      [0x20, 130],
      [0x30, 0x8ff],
      [0x34, 0],
      [0x6c, 0],
      [0x70, 6],
      [0xf4, 0x003f3fea],
      [0xfc, 0x44570140],
    ];
    expect(expected.map(([offset]) => [offset, read(offset)])).toEqual(expected);
  });
});

describe('I2C0', () => {
  it('takes as long as the bits on the wire', () => {
    const { push, wait, read } = start();
    push(0x00, 0x300);
    wait(0.09);
    expect([read(0x78), read(0x34) & 0x200]).toEqual([0, 0]);
    wait(0.02);
    expect([read(0x78), read(0x34) & 0x200, read(0x10)]).toEqual([1, 0x200, 0xe5]);
  });

  it.each([
    ['the pins are not routed', {}, { routed: false }],
    ['the address has ten bits', { tar: 0x1053 }],
    ['the clock counts are left at 500 kHz', { high: null, low: null }],
  ])('gets no answer when %s', (_, changes, options) => {
    const { send, read } = start(changes, options);
    send(0x00, 0x300);
    expect([read(0x34) & 0x40, read(0x80), read(0x78)]).toEqual([0x40, 1, 0]);
  });

  it('discards commands after an abort, until it is cleared', () => {
    const { emulator, send, read } = start();
    emulator.i2c.wires.nacks.data = 1;
    send(0x00, 0x300);
    send(0x00, 0x300);
    expect([read(0x78), read(0x80), read(0x54), read(0x80)]).toEqual([0, 8, 0, 0]);
    send(0x00, 0x300);
    expect(read(0x10)).toBe(0xe5);
  });

  it("loses unmasked flags to the kernel's handler", () => {
    const { send, read } = start({ mask: null, tar: 0x10 });
    send(0x200);
    expect(read(0x34) & 0x40).toBe(0);
  });

  it('ignores settings until disabling has finished, and clamps the counts', () => {
    const { i2c0, wait, read } = start();
    i2c0.write32(0x1c, 0);
    i2c0.write32(0x6c, 0);
    i2c0.write32(0x00, 0x63);
    expect([read(0x9c), read(0x1c), read(0x00)]).toEqual([1, 90, 0x65]);
    wait(0.025);
    for (const offset of [0x1c, 0x20]) i2c0.write32(offset, 0);
    expect([read(0x9c), read(0x1c), read(0x20)]).toEqual([0, 6, 8]);
  });

  it('holds the bus without STOP, and only an abort ten clock periods after enabling frees it', () => {
    const { i2c0, send, wait, read } = start();
    send(0x400);
    i2c0.write32(0x04, 0x10);
    i2c0.write32(0x6c, 2);
    wait(100);
    expect([read(0x70) & 0x20, read(0x9c), read(0x04)]).toEqual([0x20, 1, 0x53]);
    i2c0.write32(0x6c, 1);
    wait(0.023);
    i2c0.write32(0x6c, 3);
    expect([read(0x6c), read(0x70) & 0x20]).toEqual([1, 0x20]);
    wait(0.003);
    i2c0.write32(0x6c, 3);
    expect([read(0x6c), read(0x70) & 0x20, read(0x34) & 0x240]).toEqual([1, 0, 0x240]);
  });

  it('flags an empty read and both overflows, and empties its FIFOs when disabled', () => {
    const { i2c0, push, send, wait, read } = start();
    read(0x10);
    expect([read(0x34) & 1, read(0x44), read(0x34) & 1]).toEqual([1, 0, 0]);
    for (let count = 0; count < 65; count++) send(0x00, 0x300);
    expect([read(0x78), read(0x70) & 0x18, read(0x34) & 6]).toEqual([64, 0x18, 6]);
    push(0x00, ...Array(70).fill(0x400));
    expect([read(0x74), read(0x70) & 2, read(0x34) & 8]).toEqual([64, 0, 8]);
    i2c0.write32(0x6c, 0);
    push(0x00);
    wait(1);
    expect([read(0x74), read(0x78)]).toEqual([0, 0]);
  });
});

describe('a byte reaches the chip when it is on the wire, and not when the controller is next accessed', () => {
  const MEASURE = [0x2d, 0x208];
  const READ_X = [0x32, 0x500, 0x300];

  it('so the chip has a sample for a program that starts it, sleeps, and then reads once', () => {
    const { emulator, push, send, wait, read } = start();
    emulator.accelerometer.acceleration = { x: 0.25, y: 0, z: 1 };
    push(...MEASURE);
    wait(100);
    send(...READ_X);
    expect([read(0x10), read(0x10)]).toEqual([64, 0]);
  });

  it('so bytes that are collected late hold the sample from when they were read', () => {
    const { emulator, push, send, wait, read } = start();
    emulator.accelerometer.acceleration = { x: 0.25, y: 0, z: 1 };
    send(...MEASURE);
    read(0x70);
    wait(100);
    push(...READ_X);
    wait(1);
    emulator.accelerometer.acceleration = { x: 0.5, y: 0, z: 1 };
    wait(100);
    expect([read(0x10), read(0x10)]).toEqual([64, 0]);
  });
});
