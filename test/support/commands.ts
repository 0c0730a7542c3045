import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './requirements.js';

export const COLENDA_RUN = join(ROOT, 'bin/colenda-run');
export const COLENDA_SPRITE = join(ROOT, 'bin/colenda-sprite');

/** Runs a built command to its end, as a user would. */
export function runCommand(command: string, args: string[], options: SpawnSyncOptions = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [command, ...args], {
    timeout: 110_000,
    maxBuffer: 2 ** 28,
    ...options,
    env: { ...process.env, ...options.env },
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}
