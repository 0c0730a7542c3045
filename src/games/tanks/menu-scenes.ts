import { type Art, anyOf, COLUMNS, Menu, type MenuItem, type ScoreTable, type Screen } from 'colenda';
import { confirmOf, type Game, type GameScene } from './controls.js';
import { ENEMIES, POWER_UPS } from './kinds.js';
import { CENTRED, FRAME, GOLD, ICE, MUTED, NARROW, NIGHT, RIGHT, WHITE } from './palette.js';
import { playScene } from './play-scenes.js';
import { LOGO, POWER_UP_ART, PROFILES, SKYLINE, TANK_ART } from './sheet.js';

const CENTRE = COLUMNS / 2;
const HINTS = ['KEY0/F: CHOOSE', 'TILT/KEY2/S: NEXT'];
const HINT_MS = 2500;
const DEMO_WAIT_MS = 1500;
const BEST_SHOWN = 5;

export const scoresOf = (game: Game, players: number): ScoreTable =>
  game.scores(players === 1 ? 'scores' : 'two-players');

export function menuOf(game: Game, items: readonly MenuItem[]): Menu {
  const { move1, move2, restart } = game.input;
  const [up, down] = [anyOf(move1.up, move2.up), anyOf(move1.down, move2.down, restart)];
  return new Menu(items, { up, down, choose: confirmOf(game), sound: game.sound });
}

export function menuScene(game: Game): GameScene {
  const menu = menuOf(game, [
    { label: '1 PLAYER', choose: () => game.go(playScene, 1) },
    { label: '2 PLAYERS', choose: () => game.go(playScene, 2) },
    { label: 'HELP, SCORES', choose: () => game.go(helpScene) },
    { label: 'QUIT', choose: () => game.quit() },
  ]);
  const demoChoice = game.isDemo ? game.random.int(0, 1) : 0;
  game.digits(scoresOf(game, 1).record);
  game.panel('logo');
  return {
    name: 'menu',
    update: () => menu.update(),
    draw(screen) {
      screen.background(NIGHT);
      screen.picture(SKYLINE, 0, 4);
      screen.picture(LOGO, 6, 1);
      screen.picture(PROFILES[0], 3, 16);
      screen.picture(PROFILES[menu.index === 1 ? 1 : 2], 56, 16, { flipX: menu.index !== 1 });
      menu.draw(screen, 20, 29, { ...NARROW, color: MUTED, spacing: 6 });
      screen.text(HINTS[Math.floor(game.time / HINT_MS) % HINTS.length], CENTRE, 54, GOLD, CENTRED);
    },
    demo() {
      const { down, choose } = menu.demoPress(demoChoice, game.time);
      return { restart: down, fire1: choose && game.time > DEMO_WAIT_MS };
    },
  };
}

interface Page {
  readonly title: string;
  draw(screen: Screen): void;
}

const rowOf = (line: number): number => 10 + 7 * line;

function listPage(title: string, lines: readonly string[], icons: readonly Art[] = []): Page {
  return {
    title,
    draw: (screen) =>
      lines.forEach((line, n) => {
        const icon = icons[n];
        screen.text(line, icon ? 11 : 4, rowOf(n), WHITE, NARROW);
        if (!icon) return;
        screen.rect(4, rowOf(n), 5, 5, FRAME);
        screen.sprite(icon, 52 - icon.width / 2, rowOf(n) * 8 + 20 - icon.height / 2, { frame: 0 });
      }),
  };
}

function scoresPage(game: Game): Page {
  return {
    title: 'BEST SCORES',
    draw: (screen) =>
      [GOLD, ICE].forEach((color, n) => {
        const { best } = scoresOf(game, n + 1);
        screen.text(`${n + 1}P`, 34 + 34 * n, rowOf(0), color, RIGHT);
        for (let place = 0; place < BEST_SHOWN; place++)
          screen.text(best[place] ?? '-', 34 + 34 * n, rowOf(place + 1), WHITE, RIGHT);
      }),
  };
}

function helpScene(game: Game): GameScene {
  const pages = [
    listPage('PLAYER 1', ['DRIVE: TILT,', '  ARROWS, WASD', 'FIRE: KEY0,', '  SPACE, F', 'PAUSE: KEY1, P']),
    listPage('PLAYER 2', ['TAKES WASD AND F,', 'OR THE MOUSE:', 'FLICK: DRIVE', 'LEFT: FIRE', 'RIGHT: STOP']),
    listPage(
      'ENEMIES',
      ['GRUNT: SLOW', 'SCOUT: FAST', 'HUNTER: CHASES', 'HEAVY: 3 HITS', 'BLINKS: A GIFT'],
      [...ENEMIES.map((name) => TANK_ART[name][0].plain), TANK_ART.grunt[0].lit],
    ),
    listPage(
      'POWER-UPS',
      ['BETTER GUN', 'SHIELD', 'FREEZE ALL', 'DESTROY ALL', 'STEEL BASE WALL', 'EXTRA LIFE'],
      POWER_UPS.map((name) => POWER_UP_ART[name]),
    ),
    scoresPage(game),
  ];
  const confirm = confirmOf(game);
  let page = 0;
  return {
    name: 'help',
    update() {
      if (game.input.menu.pressed || (confirm.pressed && page === pages.length - 1)) game.go(menuScene);
      else if (confirm.pressed) page++;
    },
    draw(screen) {
      screen.background(NIGHT);
      screen.text(pages[page].title, CENTRE, 2, GOLD, { align: 'center' });
      pages[page].draw(screen);
      screen.text(`KEY0/F: NEXT ${page + 1}/${pages.length}`, CENTRE, 54, MUTED, CENTRED);
    },
    demo: () => ({ menu: game.time > DEMO_WAIT_MS }),
  };
}
