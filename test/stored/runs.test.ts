import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { compile, GCC } from '../arm/support.js';
import { project } from '../support/project.js';

it('replays a trace of release 0.1, instruction for instruction', () => {
  const path = join(import.meta.dirname, 'trace-0.1/small.trace');
  const { run, read } = project();
  expect(run('replay', path, '--headless', '--trace', 'again.trace').status).toBe(0);
  expect(read('again.trace').toString()).toBe(readFileSync(path, 'utf8'));
});

it('plays an input recording of version 1, with its seed, its saves and every device', () => {
  const game = `import { defineGame } from 'colenda';
    export default defineGame({
      name: 'walker',
      start: ({ random, scores }) => console.log(JSON.stringify([random.int(0, 1e6), scores().best])),
      update: (_, { devices }) => console.log(JSON.stringify(devices)),
      draw() {},
    });`;
  const { run } = project({ 'game.ts': game });
  const { stdout } = run('.', '--headless', '--input', join(import.meta.dirname, 'recording-1/walker.jsonl'));
  const [start, ...steps] = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([start, steps.length]).toEqual([[137064, [450]], 13]);
  expect([steps[5], steps[11], steps[12]]).toMatchObject([
    { buttons: 1, padButtons: 2 },
    { tilt: { x: 0.5, y: 0, direction: 'right' } },
    { keys: [57, 17], mouse: { dx: -3, dy: 4, wheel: 1 }, gamepads: [{ x: -1, y: 0.25, buttons: [304] }] },
  ]);
});

it('plays an input recording of version 1 with input rules 2, and accepts the map that it was made with', () => {
  const game = `import { defineGame } from 'colenda';
    export default defineGame({
      name: 'walker',
      mapRules: { check() {} },
      start: ({ maps }) => console.log(maps[0].name),
      update: (_, { resumeKey }) => resumeKey.pressed && console.log('resume'),
      draw() {},
    });`;
  const folder = join(import.meta.dirname, 'recording-1-maps');
  const stored = ['--maps', join(folder, 'maps'), '--input', join(folder, 'walker.jsonl')];
  expect(project({ 'game.ts': game }).run('.', '--headless', ...stored).stdout).toBe('yard\nresume\n');
});

it.skipIf(!GCC)(
  "plays an ARM program's recording of version 1, with its arguments, date, file and input",
  () => {
    const folder = join(import.meta.dirname, 'device-input-1');
    const source = readFileSync(join(folder, 'game.c'), 'utf8').replace('#include "board.h"', '');
    const { run } = project({ game: readFileSync(compile(source)) });
    const { stdout } = run('game', '--headless', '--input', join(folder, 'game.jsonl'));
    expect(stdout).toBe('hard 10 1735689605\n7 13 100\n3 -4\n');
  },
);
