import { COLUMNS, type Scene, type Screen, STEP_MS } from 'colenda';
import { beatAt, drawGhost, drawPacman, GHOST_ART } from './actors.js';
import type { PacmanContext, PacmanControls } from './controls.js';
import { CENTER, inTurn, NARROW, NARROW_CENTER, NARROW_RIGHT } from './lettering.js';
import { menuScene } from './menu.js';
import { BLUE, CYAN, DIM, GREY, PINK, RED, WHITE, YELLOW } from './palette.js';

const KEYS = ['START', 'PAUSE', 'QUIT', 'MENU'];
const PLACES_SHOWN = 4;

/** A screen to read, which leads back to the menu. */
function page(game: PacmanContext, name: string, drawBody: (screen: Screen) => void): Scene<PacmanControls> {
  const { input } = game;
  return {
    name,
    update() {
      if (input.quit.pressed) game.quit();
      else if (input.start.pressed || input.menu.pressed) game.go(menuScene);
    },
    draw(screen) {
      screen.text(name, COLUMNS / 2, 2, YELLOW, CENTER);
      screen.rect(4, 9, COLUMNS - 8, 1, BLUE);
      drawBody(screen);
    },
  };
}

export function controlsScene(game: PacmanContext): Scene<PacmanControls> {
  return page(game, 'controls', (screen) => {
    const { time } = game;
    drawPacman(screen, 48, 106, 'right', time / STEP_MS);
    screen.text(inTurn(['TILT THE BOARD', 'OR ARROW KEYS', 'OR GAMEPAD 1'], time), 13, 12, YELLOW, NARROW);
    drawGhost(screen, GHOST_ART.chaser, 48, 162, 'right', beatAt(time));
    screen.text(inTurn(['MOVE THE MOUSE', 'OR W A S D', 'OR GAMEPAD 2'], time), 13, 19, RED, NARROW);
    screen.rect(4, 26, COLUMNS - 8, 1, BLUE);
    KEYS.forEach((action, key) => {
      screen.text(`KEY${key}`, 13, 29 + key * 7, GREY);
      screen.text(action, 41, 29 + key * 7, WHITE);
    });
  });
}

export function scoresScene(game: PacmanContext): Scene<PacmanControls> {
  const tables = [
    { title: 'ARCADE', right: 41, color: CYAN, scores: game.scores('arcade') },
    { title: '2 PLAY', right: 74, color: PINK, scores: game.scores('duel') },
  ];
  return page(game, 'scores', (screen) => {
    for (const { title, right, color } of tables) screen.text(title, right, 13, color, NARROW_RIGHT);
    for (let place = 0; place < PLACES_SHOWN; place++) {
      const row = 22 + place * 7;
      screen.text(`${place + 1}.`, 6, row, GREY, NARROW);
      for (const { right, scores } of tables) {
        const score = scores.best[place];
        screen.text(
          score ?? '-',
          right,
          row,
          score === undefined ? DIM : place === 0 ? YELLOW : WHITE,
          NARROW_RIGHT,
        );
      }
    }
    screen.text('KEY3 MENU', COLUMNS / 2, 53, DIM, NARROW_CENTER);
  });
}
