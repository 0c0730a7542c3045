import { inTurn, lerp, type Random, STEP_MS, wrap } from 'colenda';
import bigBubble from './art/big-bubble.png?picture';
import bubble from './art/bubble.png';
import lagoon from './art/lagoon.png?picture';
import type { Game, GameScene } from './controls.js';
import { drawBand } from './look.js';
import { menuScene } from './menu-scenes.js';
import { LIMIT } from './sounds.js';

const IDLE_MS = 15_000;
const FEWEST = 1;
const AT_FIRST = 6;
/** Each bubble has a strip of the screen to itself, so none hides another. They fill in this order. */
const STRIPS = [5, 8, 2, 10, 0, 6, 3, 11, 7, 1, 9, 4];
const STRIP_WIDTH = 52;
const SURFACE = 58;
const SEABED = 436;
const HINTS = ['KEY3 ONE MORE', 'KEY2 ONE FEWER', 'KEY0 MENU'];

interface Bubble {
  /** From 0 at the seabed to 1 at the surface. */
  height: number;
  readonly risePerMs: number;
}

const blow = (random: Random): Bubble => ({
  height: random.next(),
  risePerMs: 1 / random.between(5000, 9000),
});

export function idleWhenUnused(game: Game): void {
  game.whenIdle(IDLE_MS, () => game.go(idleScene));
}

export function idleScene(game: Game): GameScene {
  const { input, random, sound } = game;
  const bubbles = Array.from({ length: AT_FIRST }, () => blow(random));

  function change(by: number): void {
    const count = bubbles.length + by;
    if (count < FEWEST || count > STRIPS.length) sound.play(LIMIT, { ifQuiet: true });
    else if (by > 0) bubbles.push(blow(random));
    else bubbles.pop();
  }

  return {
    name: 'idle',
    update() {
      if (input.mode.pressed) game.go(menuScene);
      if (input.up.pressed) change(1);
      if (input.down.pressed) change(-1);
      for (const each of bubbles) each.height = wrap(each.height + each.risePerMs * STEP_MS, 1);
    },
    draw(screen) {
      screen.picture(lagoon, 0, 0);
      drawBand(screen, 0, inTurn(HINTS, game.time));
      bubbles.forEach(({ height }, n) => {
        const art = n % 3 === 0 ? bigBubble : bubble;
        const sway = ((STRIP_WIDTH - art.width - 2) / 2) * Math.sin(14 * height + n);
        const centre = 8 + (STRIPS[n] + 0.5) * STRIP_WIDTH + sway;
        screen.sprite(art, centre - art.width / 2, lerp(SEABED, SURFACE, height));
      });
    },
  };
}
