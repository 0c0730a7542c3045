import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Gpu } from '../../src/drivers/colenda/gpu.js';
import { scratchFolder } from '../support/scratch.js';
import { FakeBoard } from './fake-board.js';

async function drawn() {
  const fake = new FakeBoard();
  const gpu = await Gpu.open(fake.hardware.bridge, fake.hardware);
  gpu.setBlock(1, 1, 7);
  gpu.setBlock(2, 2, 7);
  await gpu.flush();
  return { fake, gpu, picture: fake.picture() };
}

describe('pictures', () => {
  const options = { legend: { '.': 0, '#': 7 }, scale: 8, x: 8, y: 8 };

  it('count and find a colour', async () => {
    const { picture } = await drawn();
    expect([picture.at(8, 8), picture.at(7, 8), picture.count(7)]).toEqual([7, 0, 128]);
    expect(picture.count(7, { x: 0, y: 0, width: 10, height: 10 })).toBe(4);
    expect([picture.find(7), picture.find(1)]).toEqual([{ x: 8, y: 8, width: 16, height: 16 }, undefined]);
    expect(() => picture.at(640, 0)).toThrow(/x must be .* 0\.\.639/);
  });

  it('match ASCII art, and show both when they differ', async () => {
    const { picture } = await drawn();
    picture.assertShows('#?. \n .#.', options);
    expect(() => picture.assertShows('## \n .#', options)).toThrow('shows\n#.\n.#\ninstead of\n##\n.#');
    expect(() => picture.assertShows('.', { ...options, legend: { '.': 0 } })).toThrow('shows\n?');
    expect(() => picture.assertShows('', options)).toThrow('rows of one length');
    expect(() => picture.assertShows('#x', options)).toThrow('no colour for "x"');
  });

  it('are saved as PNG', async () => {
    const path = join(scratchFolder(), 'screen.png');
    (await drawn()).picture.save(path);
    expect(readFileSync(path).toString('latin1', 1, 4)).toBe('PNG');
  });
});

it('logs the accesses and instructions of one action only', async () => {
  const { fake, gpu } = await drawn();
  const log = await fake.record(async () => {
    gpu.setBlock(3, 0, 56);
    await gpu.flush();
  });
  gpu.setBlock(4, 0, 1);
  await gpu.flush();
  expect(log.instructions).toMatchObject([{ dataA: 0x32, dataB: 56 }]);
  expect(log.writesTo('bridge', 0x70)).toEqual([56]);
});

describe('faults', () => {
  function accessTimes(fake, count) {
    return Array.from({ length: count }, () => {
      const { time } = fake.clock;
      fake.hardware.bridge.read32(0x00);
      return Math.round((fake.clock.time - time) * 1000);
    });
  }

  it('stall once at a chosen access, on a bus of any speed', () => {
    const fake = new FakeBoard();
    fake.faults.busAccessTime(2);
    fake.faults.stall(5, 2);
    expect(accessTimes(fake, 5)).toEqual([2, 2, 5002, 2, 2]);
  });

  it('stall at random, the same way for the same seed', () => {
    const [first, again, other] = [1, 1, 2].map((seed) => {
      const fake = new FakeBoard();
      fake.faults.stallAtRandom({ seed, maxMs: 10, everyAccesses: 10 });
      return accessTimes(fake, 200);
    });
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
    expect(Math.max(...first)).toBeLessThanOrEqual(10_001);
  });

  it('make the GPU drift', () => {
    const fake = new FakeBoard();
    fake.faults.drift(-1000);
    fake.clock.advance(16.768 * 10_000);
    expect(fake.gpu.frame).toBe(10_010);
  });

  it('jam the GPU, which is an error within a second', async () => {
    const { fake, gpu } = await drawn();
    const { time } = fake.clock;
    fake.faults.jamGpu();
    gpu.setBlocks(new Uint16Array(4800));
    await expect(gpu.flush()).rejects.toMatchObject({ name: 'ColendaError' });
    expect(fake.clock.time - time).toBeLessThan(1000);
  });
});
