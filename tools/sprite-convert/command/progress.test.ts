import { expect, it } from 'vitest';
import { Progress } from './progress.js';

function run(total, msEach, isTTY) {
  const written = [];
  let time = 0;
  const progress = new Progress(total, { isTTY, write: (text) => written.push(text) }, () => time);
  for (let file = 0; file < total; file++) {
    time += msEach;
    progress.advance();
  }
  progress.finish();
  return written;
}

it('writes a line to a log for each second of a long batch, and none for a short one', () => {
  expect(run(25, 100, false)).toEqual(['Converting: 10/25 files\n', 'Converting: 20/25 files\n']);
  expect(run(25, 10, false)).toEqual([]);
});

it('redraws one line in a terminal, and clears it at the end', () => {
  expect(run(3, 100, true)).toEqual([
    '\r\x1b[KConverting: 1/3 files',
    '\r\x1b[KConverting: 2/3 files',
    '\r\x1b[K',
  ]);
});
