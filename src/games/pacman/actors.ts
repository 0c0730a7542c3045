import { type Art, type ArtOptions, DIRECTIONS, type Direction, type Screen, STEP_MS } from 'colenda';
import ambusher from './art/ambusher.png';
import chaser from './art/chaser.png';
import coward from './art/coward.png';
import edible from './art/edible.png';
import eyes from './art/eyes.png';
import flanker from './art/flanker.png';
import pacman from './art/pacman.png';
import type { Character } from './ghost.js';

/** One frame of a sprite, turned the right way. */
export interface Pose extends ArtOptions {
  readonly art: Art;
}

export const GHOST_ART: Readonly<Record<Character['name'], Art>> = { chaser, ambusher, flanker, coward };

const ROTATIONS = { right: 0, left: 0, up: 270, down: 90 } as const;
/** From half open, in step with his stride, so that he stops at a wall with his mouth ajar. */
const MOUTH_FRAMES = [1, 2, 1, 0];
const PIXELS_PER_MOUTH_FRAME = 6;
const BEAT_STEPS = 10;

/** Everything that flutters or blinks does so on the same beat, which leaves the frames in between quiet. */
export const beatAt = (time: number): number => Math.floor(Math.round(time / STEP_MS) / BEAT_STEPS);

export function pacmanPose(direction: Direction, travelled: number): Pose {
  const frame = MOUTH_FRAMES[Math.floor(travelled / PIXELS_PER_MOUTH_FRAME) % MOUTH_FRAMES.length];
  return { art: pacman, frame, flipX: direction === 'left', rotate: ROTATIONS[direction] };
}

export function ghostPose(art: Art, direction: Direction, beat: number): Pose {
  return { art, frame: DIRECTIONS.indexOf(direction) * 2 + (beat % 2) };
}

const LIKENESSES = new Map(Object.values(GHOST_ART).map((art) => [art, { ...art, frames: [art.frames[0]] }]));

/** One frame of a ghost. While sprite memory holds it, any other frame costs only the pixels that differ. */
export const likenessOf = (art: Art): Art => LIKENESSES.get(art) ?? art;

/** A fading ghost is about to turn dangerous again, and flashes white. */
export function ediblePose(beat: number, isFading: boolean): Pose {
  return { art: edible, frame: beat % 2 === 0 ? 0 : isFading ? 2 : 1 };
}

export function eyesPose(direction: Direction): Pose {
  return { art: eyes, frame: DIRECTIONS.indexOf(direction) };
}

export function drawPose(screen: Screen, pose: Pose, x: number, y: number): void {
  screen.sprite(pose.art, x, y, pose);
}
