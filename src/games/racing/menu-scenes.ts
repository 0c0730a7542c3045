import {
  anyOf,
  CENTER,
  COLUMNS,
  cut,
  inTurn,
  isDemoPress,
  Menu,
  MIDDLE_COLUMN,
  NARROW,
  NARROW_CENTER,
  NARROW_RIGHT,
  RIGHT,
  ROWS,
  rgb,
  type Screen,
} from 'colenda';
import titleSheet from './art/title.png?picture';
import { confirmOf, type Game, type GameScene } from './controls.js';
import { itemIcons } from './dashboard.js';
import { GOLD, INK, ITEM_LOOKS, MUTED, PLAYER_COLORS, UNLIT, WHITE } from './palette.js';
import { ITEM_COLORS } from './race.js';
import { readyScene } from './race-scenes.js';

const title = cut(titleSheet, { x: 0, y: 0, width: COLUMNS, height: ROWS }, 2);

const HINTS = ['TILT ←→ OR KEY3', 'KEY0 TO CHOOSE'];
const DEMO_WAIT_MS = 2000;

/** One choice shows at a time, so that the pad's left, right and start buttons are enough to work it. */
export function menuScene(game: Game): GameScene {
  const { input, sound } = game;
  const items = [
    { label: '1 PLAYER', choose: () => game.go(readyScene, 1) },
    { label: '2 PLAYERS', choose: () => game.go(readyScene, 2) },
    { label: 'HELP', choose: () => game.push(helpScene) },
    { label: 'SCORES', choose: () => game.push(pagesScene, 'scores', [scoresPage(game.scores().best)]) },
    { label: 'QUIT', choose: () => game.quit() },
  ];
  const menu = new Menu(items, {
    up: anyOf(input.left1, input.restart),
    down: anyOf(input.right1, input.menu),
    choose: confirmOf(game),
    sound,
  });
  game.digits(game.scores().record);
  game.panel('logo');
  return {
    name: 'menu',
    update: () => menu.update(),
    draw(screen) {
      const nudge = Math.floor(game.time / 400) % 2;
      screen.picture(title, 0, 0, { frameMs: 168 });
      screen.text(items[menu.index].label, MIDDLE_COLUMN, 47, WHITE, CENTER);
      screen.text('◀', 6 - nudge, 47, GOLD);
      screen.text('▶', 71 + nudge, 47, GOLD);
      screen.text(inTurn(HINTS, game.time), MIDDLE_COLUMN, 54, MUTED, NARROW_CENTER);
    },
    demo: () => ({ skill1: game.time > DEMO_WAIT_MS && isDemoPress(game.time) }),
  };
}

export const helpScene = (game: Game): GameScene => pagesScene(game, 'help', HELP_PAGES);

interface Page {
  readonly heading: string;
  draw(screen: Screen): void;
}

function pagesScene(game: Game, name: string, pages: readonly Page[]): GameScene {
  const next = anyOf(confirmOf(game), game.input.right1);
  let index = 0;
  return {
    name,
    update() {
      if (game.input.menu.pressed || (next.pressed && index === pages.length - 1)) game.pop();
      else if (next.pressed) index++;
    },
    draw(screen) {
      screen.panel(0, 0, COLUMNS, ROWS, INK);
      screen.rect(0, 0, COLUMNS, 9, rgb(3, 0, 3));
      for (let column = 0; column < COLUMNS; column += 4) screen.rect(column, 9, 2, 1, rgb(6, 6, 6));
      screen.text(pages[index].heading, MIDDLE_COLUMN, 2, GOLD, CENTER);
      pages[index].draw(screen);
      screen.rect(0, 53, COLUMNS, 7, UNLIT);
      screen.text(
        index < pages.length - 1 ? 'KEY0 NEXT' : 'KEY0 BACK',
        MIDDLE_COLUMN,
        54,
        MUTED,
        NARROW_CENTER,
      );
    },
  };
}

function controlsPage(heading: string, lines: readonly (readonly [what: string, how: string])[]): Page {
  return {
    heading,
    draw(screen) {
      lines.forEach(([what, how], n) => {
        screen.text(what, 2, 13 + 8 * n, PLAYER_COLORS[n >> 1] ?? MUTED, NARROW);
        screen.text(how, COLUMNS - 2, 13 + 8 * n, WHITE, NARROW_RIGHT);
      });
    },
  };
}

const ITEM_HELP = {
  red: 'DROP A ROCK\nON YOUR RIVAL',
  green: 'PRESS 5 TIMES\nTO HEAL',
  blue: 'CLEAR YOUR\nOWN ROAD',
};

const HELP_PAGES: readonly Page[] = [
  controlsPage('BOARD', [
    ['P1 STEER', 'TILT'],
    ['P1 SKILL', 'KEY0'],
    ['P2 STEER', 'MOUSE'],
    ['P2 SKILL', 'CLICK'],
    ['PAUSE', 'KEY1'],
  ]),
  controlsPage('KEYBOARD', [
    ['P1 STEER', '← →'],
    ['P1 SKILL', 'SPACE'],
    ['P2 STEER', 'A D'],
    ['P2 SKILL', 'F'],
    ['PAUSE', 'P'],
  ]),
  {
    heading: 'SKILL ITEMS',
    draw(screen) {
      ITEM_COLORS.forEach((color, frame) => {
        const row = 12 + 14 * frame;
        screen.rect(2, row, 15, 11, ITEM_LOOKS[color].color);
        screen.picture(itemIcons, 5, row + 2, { frame });
        ITEM_HELP[color].split('\n').forEach((line, n) => {
          screen.text(line, 21, row + 6 * n, n === 0 ? WHITE : MUTED, NARROW);
        });
      });
    },
  },
];

function scoresPage(best: readonly number[]): Page {
  return {
    heading: 'BEST SCORES',
    draw(screen) {
      for (let n = 0; n < 5; n++) {
        screen.text(`${n + 1}.`, 16, 13 + 8 * n, MUTED);
        screen.text(best[n] ?? '---', 64, 13 + 8 * n, n === 0 ? GOLD : WHITE, RIGHT);
      }
    },
  };
}
