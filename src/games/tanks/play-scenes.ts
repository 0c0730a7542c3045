import { COLUMNS, isDemoPress, pauseScene, ROWS, type TiledMap } from 'colenda';
import { Battle } from './battle.js';
import { BattleView } from './battle-view.js';
import { catalogueOf } from './catalogue.js';
import { confirmOf, type Game, type GameScene, Seats } from './controls.js';
import { ENEMIES, TANKS } from './kinds.js';
import { menuOf, menuScene, scoresOf } from './menu-scenes.js';
import { ALARM, CENTRED, DIALOG, FRAME, GOLD, ICE, MUTED, NARROW, NIGHT, RIGHT, WHITE } from './palette.js';
import { Pilot } from './pilot.js';
import { CUP, EAGLE, PROFILES, RUIN, SKYLINE, TANK_ART } from './sheet.js';
import { CLEARED, DEFEAT, MARCH, SOUNDS, VICTORY } from './sounds.js';
import { stageOf } from './stage.js';
import { Team } from './team.js';

const CENTRE = COLUMNS / 2;
const BRIEFING_MS = 3000;
/** The controls, for one player and for two, in the first and second half of a briefing. */
const HINTS = [
  [
    ['TILT/WASD: DRIVE', 'KEY0/F: FIRE'],
    ['TILT/WASD: DRIVE', 'KEY0/F: FIRE'],
  ],
  [
    ['1: TILT/ARROWS', '2: MOUSE/WASD'],
    ['FIRE: KEY0/SPACE', 'FIRE: CLICK/F'],
  ],
];
/** The curtain opens this many rows each way on a step, which keeps every frame within the blanking interval. */
const CURTAIN_SPEED = 2;
const AFTERMATH_MS = 2000;
const TALLY = { lineMs: 300, ms: 5000 };
/** A shot that was meant for the battle must not dismiss the screen after it. */
const DEAF_MS = 700;
const TITLE_LENGTH = 17;
/** The demo's crews stop firing after a while, so that there is an ending to see. */
const DEMO = { leastMs: 70_000, mostMs: 130_000, endingMs: 4000 };

/** The whole campaign, from the stage `first`. The screens between its stages are pushed on top. */
export function playScene(game: Game, players: number, first = 0): GameScene {
  const { input, sound, random } = game;
  const maps = catalogueOf(game.maps);
  const team = new Team(players);
  const seats = new Seats(input);
  const stamina = game.isDemo ? random.between(DEMO.leastMs, DEMO.mostMs) : 0;
  let index = first;
  let { battle, view, pilots } = begin(maps[index]);
  let place: number | null | undefined;

  function begin(map: TiledMap): { battle: Battle; view: BattleView; pilots: Pilot[] } {
    const battle = new Battle(stageOf(map), team, random);
    const view = new BattleView(battle, map, index + 1);
    battle.listener = (happening, at, points) => {
      sound.play(...SOUNDS[happening]);
      view.note(happening, at, points);
    };
    seats.stop();
    game.digits(team.score);
    game.push(briefingScene, index + 1, battle);
    const pilots = game.isDemo ? team.players.map((player) => new Pilot(battle, player, random)) : [];
    return { battle, view, pilots };
  }

  function keepScore(): number | null {
    if (place === undefined) place = team.score > 0 ? scoresOf(game, players).add(team.score) : null;
    return place;
  }

  function end(): void {
    const isWon = battle.outcome === 'cleared';
    game.go(endingScene, battle, keepScore(), () => game.go(playScene, players, isWon ? 0 : index));
  }

  function conclude(): void {
    if (battle.outcome !== 'cleared') end();
    else game.push(tallyScene, battle, index + 1 === maps.length ? end : advance);
  }

  function advance(): void {
    ({ battle, view, pilots } = begin(maps[++index]));
  }

  const choices = [
    { text: 'KEY1/P   RESUME', button: input.pause },
    { text: 'KEY2/R   RESTART', button: input.restart, action: () => game.go(playScene, players) },
    { text: 'KEY3/ESC MENU', button: input.menu, action: () => game.go(menuScene) },
  ];
  return {
    name: 'play',
    update() {
      if (input.pause.pressed || input.menu.pressed) return game.push(pauseScene, choices, DIALOG);
      const wasDecided = battle.outcome;
      if (players === 2 && !battle.tankOf(team.players[1])) seats.stop();
      battle.step(seats.read(players));
      view.update();
      game.digits(team.score);
      if (battle.outcome && !wasDecided) game.after(AFTERMATH_MS, conclude);
    },
    draw: (screen) => view.draw(screen),
    demo() {
      const [one, two] = pilots.map((pilot) => pilot.next());
      const isKeen = game.time < stamina;
      return {
        move1: one.direction,
        fire1: isKeen && one.fire,
        move2: two?.direction,
        fire2: isKeen && two?.fire,
      };
    },
    leave: keepScore,
  };
}

function briefingScene(game: Game, number: number, { stage, team }: Battle): GameScene {
  const confirm = confirmOf(game);
  const title = stage.title.replace(/\s+/g, ' ').slice(0, TITLE_LENGTH);
  let opened = 0;
  game.sound.play(MARCH, { urgent: true });
  return {
    name: 'briefing',
    update() {
      if (opened > 0 || game.time > BRIEFING_MS || confirm.pressed) opened += CURTAIN_SPEED;
      if (opened > ROWS / 2) game.pop();
    },
    draw(screen) {
      const height = ROWS / 2 - opened;
      const lines = HINTS[team.players.length - 1][Number(game.time > BRIEFING_MS / 2)];
      screen.panel(0, 0, COLUMNS, height, NIGHT);
      screen.panel(0, ROWS - height, COLUMNS, height, NIGHT);
      screen.text(`STAGE ${number}`, CENTRE, 7 - opened, GOLD, { align: 'center' });
      screen.text(title, CENTRE, 17 - opened, WHITE, CENTRED);
      screen.rect(0, height - 1, COLUMNS, 1, FRAME);
      screen.rect(0, ROWS - height, COLUMNS, 1, FRAME);
      screen.text(lines[0], CENTRE, 35 + opened, GOLD, CENTRED);
      screen.text(lines[1], CENTRE, 43 + opened, team.players.length === 1 ? GOLD : ICE, CENTRED);
      screen.text('KEY1/P: PAUSE', CENTRE, 51 + opened, MUTED, CENTRED);
    },
  };
}

function tallyScene(game: Game, { kills, baseBonus }: Battle, next: () => void): GameScene {
  const confirm = confirmOf(game);
  game.sound.play(CLEARED, { urgent: true });
  return {
    name: 'tally',
    update() {
      if (game.time < TALLY.ms && !(game.time > DEAF_MS && confirm.pressed)) return;
      game.pop();
      next();
    },
    draw(screen) {
      screen.panel(0, 0, COLUMNS, ROWS, NIGHT);
      screen.text('STAGE CLEAR', CENTRE, 4, GOLD, { align: 'center' });
      screen.rect(8, 12, 64, 1, FRAME);
      const shown = game.time / TALLY.lineMs;
      ENEMIES.slice(0, shown).forEach((name, n) => {
        const row = 16 + 8 * n;
        const color = kills[name] > 0 ? WHITE : FRAME;
        screen.rect(14, row, 5, 5, FRAME);
        screen.sprite(TANK_ART[name][0].plain, 132 - TANKS[name].size / 2, row * 8 + 11, { frame: 0 });
        screen.text(`× ${kills[name]}`, 22, row, color, NARROW);
        screen.text(kills[name] * TANKS[name].points, 66, row, color, RIGHT);
      });
      if (shown < ENEMIES.length + 1) return;
      screen.picture(EAGLE, 14, 50);
      screen.text('BASE', 22, 50, GOLD, NARROW);
      screen.text(baseBonus, 66, 50, GOLD, RIGHT);
    },
  };
}

const HEADLINES = { cleared: 'VICTORY!', baseLost: 'BASE LOST', wipedOut: 'WIPED OUT' };

function endingScene(
  game: Game,
  { outcome, team }: Battle,
  place: number | null,
  again: () => void,
): GameScene {
  const isWon = outcome === 'cleared';
  const { record } = scoresOf(game, team.players.length);
  const menu = menuOf(game, [
    { label: isWon ? 'AGAIN' : 'RETRY', choose: again },
    { label: 'MENU', choose: () => game.go(menuScene) },
  ]);
  game.sound.play(isWon ? VICTORY : DEFEAT, { urgent: true });
  return {
    name: 'ending',
    update() {
      if (game.time > DEAF_MS) menu.update();
    },
    draw(screen) {
      screen.background(NIGHT);
      screen.picture(SKYLINE, 0, 6);
      screen.text(HEADLINES[outcome ?? 'wipedOut'], CENTRE, 3, isWon ? GOLD : ALARM, { align: 'center' });
      screen.picture(PROFILES[isWon ? 0 : 2], 7, 18);
      screen.picture(PROFILES[isWon ? team.players.length - 1 : 2], 52, 18, { flipX: true });
      if (isWon) screen.picture(CUP, 33, 13);
      else screen.picture(RUIN, 37, 22, { frameMs: 150 });
      screen.text(`SCORE ${team.score}`, CENTRE, 32, WHITE, CENTRED);
      screen.text(place === 1 ? 'NEW BEST!' : `BEST ${record}`, CENTRE, 39, GOLD, CENTRED);
      menu.draw(screen, CENTRE, 47, { ...CENTRED, color: MUTED, spacing: 6 });
    },
    demo() {
      const press = game.time > DEMO.endingMs && isDemoPress(game.time);
      return { restart: press && menu.index === 0, fire1: press && menu.index === 1 };
    },
  };
}
