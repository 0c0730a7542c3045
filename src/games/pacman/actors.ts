import { type Art, DIRECTIONS, type Direction, type Screen, STEP_MS } from 'colenda';
import ambusher from './art/ambusher.png';
import chaser from './art/chaser.png';
import coward from './art/coward.png';
import edible from './art/edible.png';
import eyes from './art/eyes.png';
import flanker from './art/flanker.png';
import pacman from './art/pacman.png';
import type { Character } from './ghost.js';

export const GHOST_ART: Readonly<Record<Character['name'], Art>> = { chaser, ambusher, flanker, coward };

const FACING = { right: {}, left: { flipX: true }, up: { rotate: 270 }, down: { rotate: 90 } } as const;
/** From half open, in step with his stride, so that he stops at a wall with his mouth ajar. */
const MOUTH_FRAMES = [1, 2, 1, 0];
const PIXELS_PER_MOUTH_FRAME = 6;

/** Everything that flutters or blinks does so on the same beat, which leaves the frames in between quiet. */
export const beatAt = (time: number): number => Math.floor(Math.round(time / STEP_MS) / 10);

export function drawPacman(
  screen: Screen,
  x: number,
  y: number,
  direction: Direction,
  travelled: number,
): void {
  const frame = MOUTH_FRAMES[Math.floor(travelled / PIXELS_PER_MOUTH_FRAME) % MOUTH_FRAMES.length];
  screen.sprite(pacman, x, y, { frame, ...FACING[direction] });
}

export function drawGhost(
  screen: Screen,
  art: Art,
  x: number,
  y: number,
  direction: Direction,
  beat: number,
): void {
  screen.sprite(art, x, y, { frame: DIRECTIONS.indexOf(direction) * 2 + (beat % 2) });
}

export function drawEdibleGhost(screen: Screen, x: number, y: number, beat: number, isFading: boolean): void {
  screen.sprite(edible, x, y, { frame: isFading && beat % 2 ? 3 : beat % 2 });
}

export function drawEyes(screen: Screen, x: number, y: number, direction: Direction): void {
  screen.sprite(eyes, x, y, { frame: DIRECTIONS.indexOf(direction) });
}
