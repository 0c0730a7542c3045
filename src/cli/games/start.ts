import { legendOf } from '../../engine/controls/legend.js';
import type { Game } from '../../engine/game.js';
import { GameRunner, type RunOptions } from '../../engine/runner.js';
import { notify } from '../notify.js';
import type { Session } from '../session/session.js';
import type { GameSource } from './source.js';

export function startGame(session: Session, source: GameSource, game: Game, options: RunOptions): GameRunner {
  const { board, viewer } = session;
  const { name, guard = (work) => work() } = source;
  viewer?.setGame({ title: game.title ?? game.name ?? name, ...legendOf(game.controls) });
  let runner: GameRunner | undefined;
  guard(() => {
    runner = new GameRunner(game, board, { ...options, speaker: viewer, notify, guard: source.guard });
  });
  return runner as GameRunner;
}
