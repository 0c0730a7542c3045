import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { reportError } from '../command-errors.js';
import { candidatesIn, statOf } from './inputs.js';
import type { Job } from './options.js';
import { COMMAND, outputsOf, runJob } from './run.js';

/** Polling, unlike notifications, survives replaced files and folders, and works on shared and network drives. */
const POLL_MS = 100;

/** For each file, something that changes when it is saved. */
type Stamps = Map<string, string>;

function stampOf(path: string): string {
  const stats = statOf(path);
  return stats?.isFile() ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
}

function filesIn(input: string): string[] {
  try {
    return candidatesIn(input);
  } catch {
    return [input];
  }
}

function stampsOf(job: Job, known: Iterable<string>): Stamps {
  const outputs = outputsOf(job).map((path) => resolve(path));
  const found = job.inputs.flatMap(filesIn).filter((path) => !outputs.includes(resolve(path)));
  return new Map([...found, ...known].map((path) => [path, stampOf(path)]));
}

const alike = (a: Stamps, b: Stamps): boolean =>
  a.size === b.size && [...a].every(([path, stamp]) => b.get(path) === stamp);

/** Converts now and after every save, for ever. A failure is reported, and leaves the last output in place. */
export async function watchJob(job: Job): Promise<never> {
  if (!job.quiet) process.stderr.write('Watching for changes. Ctrl+C stops.\n');
  for (;;) {
    // Each stamp is taken before its file is read, so a save during the conversion counts as a change.
    const converted = stampsOf(job, []);
    const noteFile = (path: string): void => {
      if (!converted.has(path)) converted.set(path, stampOf(path));
    };
    await runJob(job, noteFile).catch((error) => reportError(COMMAND, error));
    await whenChanged(job, converted);
  }
}

/** Also waits for the change to end, so as not to read a file that is half written. */
async function whenChanged(job: Job, converted: Stamps): Promise<void> {
  for (let previous = converted; ; ) {
    await sleep(POLL_MS);
    const current = stampsOf(job, converted.keys());
    if (!alike(current, converted) && alike(current, previous)) return;
    previous = current;
  }
}
