import type { Trace } from '../drivers/colenda/trace.js';
import { checkTrace } from '../emulator/gpu/check-trace.js';

/** Prints a trace's traps as a compiler prints errors, and returns how many there are. */
export function printTraps(trace: Trace, path: string): number {
  const { findings, omitted } = checkTrace(trace);
  for (const { line, kind, message, remedy } of findings) {
    console.log(`${path}, line ${line}: ${kind}: ${message} ${remedy}`);
  }
  if (omitted > 0) console.log(`${path}: and ${omitted} more of the same kinds.`);
  if (findings.length === 0) console.log(`${path}: no traps found.`);
  return findings.length + omitted;
}
