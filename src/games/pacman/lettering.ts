export const CENTER = { align: 'center' } as const;
export const RIGHT = { align: 'right' } as const;
export const NARROW = { font: 'narrow' } as const;
export const NARROW_CENTER = { font: 'narrow', align: 'center' } as const;
export const NARROW_RIGHT = { font: 'narrow', align: 'right' } as const;

const TURN_MS = 2500;

/** One of several lines that take turns in the same place. */
export const inTurn = (lines: readonly string[], time: number): string =>
  lines[Math.floor(time / TURN_MS) % lines.length];
