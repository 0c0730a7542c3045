import { expect, it } from 'vitest';
import { labelOf } from './text.js';

it('keeps the art of a label that stays on the screen while a score counts up beside it', () => {
  const { art } = labelOf('SCORE', 511, {});
  const first = labelOf('0', 511, {}).art;
  for (let score = 1; score < 1000; score++) {
    labelOf(String(score), 511, {});
    expect(labelOf('SCORE', 511, {}).art).toBe(art);
  }
  expect(labelOf('0', 511, {}).art).not.toBe(first);
});
