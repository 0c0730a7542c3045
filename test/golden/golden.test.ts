import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, it } from 'vitest';
import { Gpu } from '../../src/drivers/colenda/gpu.js';
import { parseTrace } from '../../src/drivers/colenda/trace.js';
import { TimedBus } from '../../src/emulator/bus.js';
import { GpuModel } from '../../src/emulator/gpu/gpu-model.js';
import { VirtualClock } from '../../src/emulator/virtual-clock.js';

const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.trace'))
  .map((file) => file.replace('.trace', ''));
const read = (file) => readFileSync(join(import.meta.dirname, file));

it('has all twelve frames', () => expect(names).toHaveLength(12));

it.each(names)('draws %s through the driver as the Verilog did', async (name) => {
  const clock = new VirtualClock();
  const model = new GpuModel(clock, 'lab');
  const gpu = await Gpu.open(new TimedBus(model, clock), { clock, profile: 'lab' });
  gpu.enqueueTrace(parseTrace(read(`${name}.trace`).toString(), name));
  await gpu.flush();

  const picture = model.picture();
  const { data } = PNG.sync.read(read(`${name}.png`));
  const level = (index) => Math.round((data[index] * 7) / 255);
  const wrong = [];
  for (let y = 0; y < 480; y++) {
    for (let x = 1; x <= 637; x++) {
      const at = (y * 640 + x) * 4;
      const expected = level(at) | (level(at + 1) << 3) | (level(at + 2) << 6);
      if (picture[y * 640 + x] !== expected) wrong.push({ x, y, expected, drawn: picture[y * 640 + x] });
    }
  }
  expect(wrong.slice(0, 5)).toEqual([]);
  expect(model.lost).toBe(0);
});
