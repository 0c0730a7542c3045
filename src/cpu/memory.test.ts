import { describe, expect, it } from 'vitest';
import { Memory } from './index.js';

const [READ, READ_WRITE] = [1, 3];
const bytes = (...values) => Uint8Array.from(values);

describe('Memory', () => {
  it('spends nothing on pages that are never written', () => {
    const memory = new Memory(0x2000);
    memory.map(0x10000000, 2 ** 31, 0);
    memory.map(0xbe000000, 8 << 20, READ_WRITE);
    expect(memory.read32(0xbe000000)).toBe(0);
    expect(memory.used).toBe(0);
    memory.write32(0xbe7ffffc, 0xfedcba98);
    expect(memory.read32(0xbe7ffffc)).toBe(0xfedcba98);
    expect(memory.used).toBe(4096);
  });

  it('refuses to pass its limit, and gives freed pages out again as zeros', () => {
    const memory = new Memory(0x2000);
    memory.map(0x10000, 0x3000, READ_WRITE);
    expect([0x10000, 0x11000, 0x12004].map((address) => memory.write32(address, 7))).toEqual([
      true,
      true,
      false,
    ]);
    memory.discard(0x10000, 0x1000);
    expect(memory.write32(0x12004, 7)).toBe(true);
    expect([0x10000, 0x11000, 0x12000].map((address) => memory.read32(address))).toEqual([0, 7, 0]);
  });

  it.each([
    [0x10ff0, 3],
    [0x10ff0, 16],
    [0x10ff0, 17],
    [0x10010, 100],
    [0x10fff, 0x1002],
  ])('fills just the bytes from %i on, %i of them, in new pages and in written ones', (address, length) => {
    const memory = new Memory(0x4000);
    memory.map(0x10000, 0x3000, READ_WRITE);
    for (const byte of [7, 9]) {
      expect(memory.fill(address, length, byte)).toBe(true);
      expect([...memory.read(address - 1, length + 2)]).toEqual([0, ...Array(length).fill(byte), 0]);
    }
    expect(memory.fill(0x12fff, 2, 1)).toBe(false);
  });

  it('checks the whole of a range before it writes any of it', () => {
    const memory = new Memory();
    memory.map(0x10000, 0x1000, READ_WRITE);
    memory.map(0x11000, 0x1000, READ);
    expect(memory.write(0x10ffe, bytes(1, 2, 3, 4))).toBe(false);
    expect(memory.read(0x10ffe, 4)).toEqual(bytes(0, 0, 0, 0));
    expect(memory.read(0x11ffe, 4)).toBeUndefined();
  });

  it('lets a loader past the protection, but not past the mappings or into a device', () => {
    const memory = new Memory();
    const data = Uint8Array.from({ length: 5000 }, (_, i) => i % 251);
    memory.map(0x10000, 0x2000, 0);
    memory.mapDevice(0x20000, 0x1000, READ_WRITE, { read: () => 1, write: () => {} }, 0xff200000);
    expect(memory.poke(0x10800, data)).toBe(true);
    expect(memory.peek(0x10800, 5000)).toEqual(data);
    expect(memory.read(0x10800, 1)).toBeUndefined();
    expect(memory.poke(0x11fff, bytes(1, 2))).toBe(false);
    expect(memory.peek(0x20000, 4)).toBeUndefined();
  });

  it('does not wrap round at the top of the address space', () => {
    const memory = new Memory();
    memory.map(0, 0x1000, READ);
    memory.map(0xfffff000, 0x1000, READ);
    expect(memory.read32(0xfffffffc)).toBe(0);
    expect(memory.read32(0xfffffffe)).toBeUndefined();
    expect(() => memory.map(0xfffff000, 0x2000, READ)).toThrow(RangeError);
  });

  it('protects all of a range or none of it', () => {
    const memory = new Memory();
    memory.map(0x10000, 0x1000, READ_WRITE);
    expect(memory.protect(0x10000, 0x1001, READ)).toBe(false);
    expect(memory.protectionAt(0x10fff)).toBe(3);
    expect(memory.protect(0x10000, 1, 0)).toBe(true);
    expect([memory.protectionAt(0x10fff), memory.protectionAt(0x11000)]).toEqual([0, undefined]);
  });

  it('moves pages with their contents', () => {
    const memory = new Memory();
    memory.map(0x10000, 0x2000, READ_WRITE);
    memory.write32(0x11008, 42);
    memory.move(0x10000, 0x80000000, 0x2000);
    expect(memory.read32(0x80001008)).toBe(42);
    expect(memory.isFree(0x10000, 0x2000)).toBe(true);
    expect(memory.used).toBe(4096);
  });

  it('finds the highest gap that is large enough', () => {
    const memory = new Memory();
    memory.map(0x1e000, 0x1000, 0);
    expect(memory.findFree(0x1000, 0x10000, 0x20000)).toBe(0x1f000);
    expect(memory.findFree(0x1001, 0x10000, 0x20000)).toBe(0x1c000);
    expect(memory.findFree(0xf000, 0x10000, 0x20000)).toBeUndefined();
  });
});
