import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FRAME_MS } from '../src/drivers/colenda/geometry.js';
import { packagePath } from '../src/drivers/package-path.js';
import type { Row } from './row.js';

/** Half a minute. */
const USUAL_FRAMES = 1800;
const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';

/** The whole command, start-up and game included. */
function record(folder: string, frames: number): { seconds: number; residentMb: number; fileKb: number } {
  const path = join(folder, 'run.gif');
  const args = ['pacman', '--headless', '--demo', '--seed', '1', '--frames', `${frames}`, '--record', path];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', PRINT_USAGE, packagePath('bin/colenda-run'), ...args],
    { env: { ...process.env, COLENDA_DATA_DIR: folder }, encoding: 'utf8' },
  );
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(stdout);
  return {
    seconds: (userCPUTime + systemCPUTime) / 1e6,
    residentMb: maxRSS / 1024,
    fileKb: statSync(path).size / 1024,
  };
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
