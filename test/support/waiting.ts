import { vi } from 'vitest';

/** Waits for another process. The limit is generous, since it only ever delays a failure. */
export function eventually<T>(found: () => T | Promise<T>) {
  return vi.waitUntil(found, { timeout: 90_000, interval: 10 });
}
