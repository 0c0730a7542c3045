import { clamp } from 'colenda';
import type { Body, Flight } from './flight.js';

const LOOK_AHEAD = 70;
const WALL_MARGIN = 14;
const FIRING_RANGE = 300;
/** Half of what one tap of UP lifts, so that the plane bobs about its aim. */
const BOB = 8;

const middle = ({ y, height }: Body): number => y + height / 2;

/** The buttons that a fair pilot would hold now: it lines up on the next obstacle, and keeps off the walls. */
export function pilot({ plane, tunnel, obstacles, missiles }: Flight): {
  up: boolean;
  down: boolean;
  fire: boolean;
} {
  const nose = plane.x + plane.width;
  const isInLine = (body: Body, target: Body): boolean =>
    Math.abs(middle(body) - middle(target)) < (body.height + target.height) / 2;
  const targets = obstacles.filter(
    (obstacle) =>
      obstacle.x > nose && !missiles.some((missile) => missile.x < obstacle.x && isInLine(missile, obstacle)),
  );
  // One that is too close to line up on is better left alone.
  const target = targets.find(
    (obstacle) => obstacle.x - nose > Math.abs(middle(obstacle) - middle(plane)) + 10,
  );
  const { top, bottom } = tunnel.opening(plane.x, plane.width + LOOK_AHEAD);
  const wish = target ? middle(target) : (top + bottom) / 2;
  const below = middle(plane) - clamp(wish, top + WALL_MARGIN + BOB, bottom - WALL_MARGIN - BOB);
  const passing = obstacles.find(
    (obstacle) =>
      obstacle !== target &&
      obstacle.x < nose + 30 &&
      obstacle.x + obstacle.width > plane.x &&
      Math.abs(middle(obstacle) - middle(plane)) < obstacle.height / 2 + 26,
  );
  const fire = targets.some((obstacle) => obstacle.x - nose < FIRING_RANGE && isInLine(plane, obstacle));
  if (passing) return { up: middle(passing) > middle(plane), down: false, fire };
  return { up: below > BOB, down: below < -3 * BOB, fire };
}
