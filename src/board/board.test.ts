import { expect, it } from 'vitest';
import { FakeBoard } from '../../test/fakes/fake-board.js';
import { openBoard } from './board.js';

it('reads keys and tilt, and shows digits, through the real drivers', async () => {
  const fake = new FakeBoard();
  const said = [];
  const board = await openBoard(fake.hardware, { notify: (message) => said.push(message) });
  fake.setTilt(0.5, -1);
  fake.keys.set(2, true);
  board.showDigits(120);
  await board.gpu.flush();
  expect(await board.readInput()).toMatchObject({ buttons: 4, tilt: { x: 0.5, y: -1, direction: 'up' } });
  expect(fake.digits.text).toBe('120');
  await board.close();
  expect(said).toEqual([]);
});
