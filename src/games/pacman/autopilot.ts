import { DIRECTIONS, type Direction, OPPOSITE, type Random } from 'colenda';
import { Arcade } from './arcade.js';
import type { Duel } from './duel.js';
import { CELLS, type Cell, neighbor } from './maze.js';
import { Player, type Walker } from './walker.js';

/** An edible ghost is worth a chase only while the power has this many steps left. */
const SAFE_POWER_STEPS = 70;
const CHASE_CELLS = 7;
const ROOM_TO_RUN = 4;
/** How often the demo's ghost takes a wrong turn, as a person would. */
const GHOST_BLUNDERS = 0.25;

const firstStep = new Array<Direction>(CELLS);
const stepsTo = new Int16Array(CELLS);

/**
 * The demo's Pac-Man. On each cell he heads for the nearest food that he can reach before any ghost, if there is
 * room to run on from it, and otherwise for the furthest such place. A reckless one ignores the ghosts.
 */
export function pilotPacman(match: Arcade | Duel, isReckless: boolean): Direction | null {
  const { maze, pacman, pellets } = match;
  if (match.phase !== 'playing' || pacman.progress > 0) return null;
  const { threats, prey } = sizeUp(match);
  const ghostPace = match instanceof Arcade ? match.level.ghostSpeed / Player.SPEED : 1;
  const isSafe = (cell: Cell, steps: number): boolean =>
    isReckless || threats.every((ghost) => maze.distance(cell, ghost.nextCell) > steps * ghostPace + 1);

  const room = { up: 0, down: 0, left: 0, right: 0 };
  const meals: Cell[] = [];
  const queue = [pacman.cell];
  stepsTo.fill(-1)[pacman.cell] = 0;
  for (const cell of queue) {
    for (const direction of DIRECTIONS) {
      const next = neighbor(cell, direction);
      const steps = stepsTo[cell] + 1;
      if (stepsTo[next] >= 0 || !maze.isOpen(cell, direction) || !isSafe(next, steps)) continue;
      stepsTo[next] = steps;
      firstStep[next] = steps === 1 ? direction : firstStep[cell];
      room[firstStep[next]]++;
      queue.push(next);
      if (steps <= CHASE_CELLS && prey.includes(next)) return firstStep[next];
      if (pellets.has(next)) meals.push(next);
    }
  }
  const roomiest = DIRECTIONS.reduce((best, way) => (room[way] > room[best] ? way : best), pacman.direction);
  const enough = isSafe(pacman.cell, ROOM_TO_RUN) ? 0 : Math.min(room[roomiest], ROOM_TO_RUN);
  const meal = meals.find((cell) => room[firstStep[cell]] >= enough);
  return meal === undefined ? roomiest : firstStep[meal];
}

function sizeUp(match: Arcade | Duel): { threats: Walker[]; prey: Cell[] } {
  if (!(match instanceof Arcade)) return { threats: [match.ghost], prey: [] };
  const abroad = match.ghosts.filter(({ state }) => state === 'hunting' || state === 'leaving');
  const edible = abroad.filter(({ isEdible }) => isEdible && match.powerSteps > SAFE_POWER_STEPS);
  const prey = edible.map(({ nextCell }) => nextCell);
  if (match.fruitSteps > 0) prey.push(match.maze.pacmanStart);
  return { threats: abroad.filter((ghost) => !edible.includes(ghost)), prey };
}

/** The demo's second player. */
export function pilotGhost({ maze, ghost, pacman, phase }: Duel, random: Random): Direction | null {
  if (phase !== 'playing' || ghost.progress > 0) return null;
  if (!random.chance(GHOST_BLUNDERS)) return maze.wayTo(ghost.cell, pacman.nextCell);
  return random.pick(
    DIRECTIONS.filter((way) => way !== OPPOSITE[ghost.direction] && maze.isOpen(ghost.cell, way)),
  );
}
