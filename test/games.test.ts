import { describe, expect, it } from 'vitest';
import { builtInNames } from '../src/cli/games/built-in.js';
import { COLENDA_RUN, runCommand } from './support/commands.js';

describe.each(builtInNames())('%s', (name) => {
  it.each([1, 2])('plays a minute of demo within its budget, with seed %i', (seed) => {
    const args = `${name} --headless --demo --frames 3600 --seed ${seed} --stats`.split(' ');
    const { frames, lost, lateFrames, medianPerFrame } = JSON.parse(runCommand(COLENDA_RUN, args).stdout);
    expect([frames, lost]).toEqual([3600, 0]);
    expect(lateFrames).toBeLessThan(72);
    expect(medianPerFrame).toBeLessThanOrEqual(name === 'pacman' ? 10 : 200);
  });
});
