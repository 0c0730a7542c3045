import { CYCLES_PER_SECOND } from '../../cpu/index.js';

// The scheduler counts whole cycles from the board's power-up. The devices count milliseconds.
export const CYCLES_PER_MS: number = CYCLES_PER_SECOND / 1000;
export const NEVER: number = Number.POSITIVE_INFINITY;
/**
 * The first value of a field that counts cycles. With a plain 0, V8 would compile all code for small integers, and
 * throw that code away each time that one such field passes 2^31, which is under three seconds.
 */
export const ZERO_CYCLES: number = -0;

export const msOf = (cycles: number): number => cycles / CYCLES_PER_MS;
export const microseconds = (count: number): number => Math.round((count * CYCLES_PER_MS) / 1000);

/** The first cycle whose time is `ms` or later. The product alone can be off by one, through rounding. */
export function cycleAt(ms: number): number {
  const cycle = Math.round(ms * CYCLES_PER_MS);
  return msOf(cycle) < ms ? cycle + 1 : cycle;
}

/** The first multiple of `step` after `cycle`. */
export const nextMultiple = (cycle: number, step: number): number => (Math.floor(cycle / step) + 1) * step;
