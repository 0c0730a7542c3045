import { rgb } from 'colenda';
import { FakeGame } from 'colenda/fakes';
import { expect, it } from 'vitest';
import game from './game.js';

const COCKPIT = rgb(2, 6, 7);

it('starts on KEY0, and the ship follows the tilt to the edge', async () => {
  const run = await FakeGame.start(game);
  await run.tap('KEY0');
  run.tilt(1, 0);
  await run.frames(90);
  expect(run.board.pixel(630, 440)).toBe(COCKPIT);
  expect(run.stats.latest).toBeLessThan(10); // instructions sent in the last frame
});

it('shows each caught star on the digits', async () => {
  const run = await FakeGame.start(game, { demo: true });
  await run.until(() => run.digits === '3');
  expect(run.scene).toBe('play');
});

it('ends after three misses', async () => {
  const run = await FakeGame.start(game);
  await run.tap('KEY0');
  await run.until(() => run.scene === 'title');
  expect(run.tones.filter(({ hz }) => hz === 110)).toHaveLength(3);
});
