import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FRAME_MS } from '../src/drivers/colenda/geometry.js';
import type { Row } from './row.js';
import { usageOf } from './usage.js';

/** Half a minute. */
const USUAL_FRAMES = 1800;

/** The whole command, start-up and game included. */
function record(folder: string, frames: number): { seconds: number; residentMb: number; fileKb: number } {
  const path = join(folder, 'run.gif');
  const args = ['pacman', '--headless', '--demo', '--seed', '1', '--frames', `${frames}`, '--record', path];
  const { cpuSeconds, peakMb } = usageOf(args);
  return { seconds: cpuSeconds, residentMb: peakMb, fileKb: statSync(path).size / 1024 };
}

export function gifRows(): Row[] {
  const folder = mkdtempSync(join(tmpdir(), 'colenda-bench-'));
  try {
    const [usual, long] = [USUAL_FRAMES, 10 * USUAL_FRAMES].map((frames) => record(folder, frames));
    return [
      {
        measure: '--record, 30 s of Pac-Man: CPU',
        value: usual.seconds,
        unit: 's',
        baseline: { name: 'playing it', value: (USUAL_FRAMES * FRAME_MS) / 1000 },
      },
      { measure: '--record, 30 s of Pac-Man: file', value: usual.fileKb, unit: 'KB' },
      {
        measure: '--record, ten times as long: CPU',
        value: long.seconds,
        unit: 's',
        target: { atMost: 10 * usual.seconds },
      },
      {
        measure: '--record, ten times as long: peak memory',
        value: long.residentMb,
        unit: 'MB',
        baseline: { name: '30 s', value: usual.residentMb },
      },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
