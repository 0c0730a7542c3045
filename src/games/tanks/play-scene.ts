import { pauseChoices, pauseScene, type TiledMap } from 'colenda';
import { Battle } from './battle.js';
import { BattleView } from './battle-view.js';
import { catalogueOf } from './catalogue.js';
import { type Game, type GameScene, Seats } from './controls.js';
import { endingScene } from './ending-scene.js';
import { briefingScene, tallyScene } from './interludes.js';
import { menuScene, scoresOf } from './menu-scene.js';
import { DIALOG } from './palette.js';
import { Pilot } from './pilot.js';
import { SOUNDS } from './sounds.js';
import { stageOf } from './stage.js';
import { Team } from './team.js';

const AFTERMATH_MS = 2000;
/** The demo's crews stop firing after a while, so that there is an ending to see. */
const DEMO = { leastMs: 70_000, mostMs: 130_000 };

/** The whole campaign, from the stage `first`. The screens between its stages are pushed on top. */
export function playScene(game: Game, players: number, first = 0): GameScene {
  const { input, sound, random } = game;
  const maps = catalogueOf(game.maps);
  const team = new Team(players);
  const seats = new Seats(input);
  const stamina = game.isDemo ? random.between(DEMO.leastMs, DEMO.mostMs) : 0;
  let index = first;
  let { battle, view, pilots } = begin(maps[index]);
  const keepScore = scoresOf(game, players).keeper(() => team.score);

  function begin(map: TiledMap): { battle: Battle; view: BattleView; pilots: Pilot[] } {
    const battle = new Battle(stageOf(map), team, random);
    const view = new BattleView(battle, map, index + 1);
    battle.listener = (happening, at, points) => {
      sound.play(...SOUNDS[happening]);
      view.note(happening, at, points);
    };
    seats.stop();
    game.digits(team.score);
    pushPausable((context) => briefingScene(context, index + 1, battle));
    const pilots = game.isDemo ? team.players.map((player) => new Pilot(battle, player, random)) : [];
    return { battle, view, pilots };
  }

  function pauseIfAsked(): boolean {
    const isAsked = input.pause.pressed || input.menu.pressed;
    if (isAsked) game.push(pauseScene, choices, DIALOG);
    return isAsked;
  }

  /** The screens between stages move on by themselves, so they can be paused too. */
  function pushPausable(interlude: (context: Game) => GameScene): void {
    game.push((context) => {
      const scene = interlude(context);
      return { ...scene, update: () => pauseIfAsked() || scene.update?.() };
    });
  }

  function end(): void {
    const isWon = battle.outcome === 'cleared';
    game.go(endingScene, battle, keepScore(), () => game.go(playScene, players, isWon ? 0 : index));
  }

  function conclude(): void {
    if (battle.outcome !== 'cleared') end();
    else pushPausable((context) => tallyScene(context, battle, index + 1 === maps.length ? end : advance));
  }

  function advance(): void {
    ({ battle, view, pilots } = begin(maps[++index]));
  }

  const choices = pauseChoices(input, {
    restart: () => game.go(playScene, players),
    menu: () => game.go(menuScene),
  });
  return {
    name: 'play',
    update() {
      if (pauseIfAsked()) return;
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
