import { MIDDLE_COLUMN, NARROW_CENTER, type Scene, type Screen, SPRITE_SIZE } from 'colenda';
import power from './art/power.png';
import type { PacmanContext, PacmanControls } from './controls.js';
import { drawLogo } from './logo.js';
import { menuScene } from './menu.js';
import { BLACK, BLUE, HINT, RED, WHITE, YELLOW } from './palette.js';
import { INTRO_TUNE } from './sounds.js';

const INTRO_MS = 3500;
const CHOMP_MS = 400;
const PELLET_SPACING = 56;
const PELLETS = 3;

/** Pac-Man and a ghost, made of all fifteen polygons. It has one sprite picture, so the first screen is soon complete. */
export function introScene(game: PacmanContext): Scene<PacmanControls> {
  const { input } = game;
  const toMenu = (): void => game.go(menuScene);
  game.after(INTRO_MS, toMenu);
  game.sound.play(INTRO_TUNE);
  game.digits('PAC');
  return {
    name: 'intro',
    update() {
      if (input.quit.pressed) game.quit();
      else if (input.start.pressed || input.menu.pressed) toMenu();
    },
    draw(screen) {
      drawLogo(screen);
      drawGiantPacman(screen, 204, 226, game.time);
      drawGiantGhost(screen, 436, 246 + 22 * Math.sin(game.time / 260), game.time);
      screen.text('KEY0 START', MIDDLE_COLUMN, 54, HINT, NARROW_CENTER);
    },
  };
}

/** The GPU's triangles only point up, so he faces down, and the pellets rise to meet him. */
function drawGiantPacman(screen: Screen, x: number, y: number, time: number): void {
  const chomp = (time / CHOMP_MS) % 1;
  for (let n = 1; n <= PELLETS; n++) {
    screen.sprite(power, x - SPRITE_SIZE / 2, y + 4 + (n - chomp) * PELLET_SPACING, { frame: 0 });
  }
  screen.square(x, y, 120, YELLOW);
  for (const side of [-1, 1]) {
    screen.square(x + side * 35, y, 80, YELLOW);
    screen.square(x, y + side * 35, 80, YELLOW);
  }
  screen.triangle(x, y + 62 + (50 * (1 - Math.cos(2 * Math.PI * chomp))) / 2, 160, BLACK);
  screen.square(x + 38, y - 14, 20, BLACK);
}

function drawGiantGhost(screen: Screen, x: number, y: number, time: number): void {
  const sway = Math.sin(time / 90);
  const glance = Math.sin(time / 420);
  screen.square(x, y - 30, 100, RED);
  screen.square(x, y + 10, 140, RED);
  for (const side of [-1, 1]) {
    screen.triangle(x + side * 28 + 6 * sway, y + 66, 40, BLACK);
    screen.square(x + side * 30 + 6 * glance, y - 16, 40, WHITE);
    screen.square(x + side * 30 + 16 * glance, y - 10, 20, BLUE);
  }
}
