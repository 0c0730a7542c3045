import { type Art, DEFAULT_FRAME_MS } from '../../src/engine/art.js';
import type { Animation } from './image.js';

/** Durations and tags refer to the source's frames, so they do not apply after those are cut into cells. */
export function timingOf(
  { frames, durations, tags }: Animation,
  frameCount: number,
): Pick<Art, 'durations' | 'tags'> {
  if (frameCount !== frames.length) return {};
  return {
    ...(durations && { durations: durations.map((duration) => duration || DEFAULT_FRAME_MS) }),
    ...(tags && { tags }),
  };
}
