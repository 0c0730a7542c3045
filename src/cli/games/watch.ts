import type { Game } from '../../engine/game.js';
import type { GameRunner } from '../../engine/runner.js';
import { notify } from '../notify.js';
import type { Session } from '../session/session.js';
import { explainError } from './explain.js';
import type { GameSource } from './source.js';

/** Plays a game, and starts it afresh after each save. An error holds the picture until the next one. */
export async function playWatching(
  { board, viewer, defer, loop }: Session,
  watch: NonNullable<GameSource['watch']>,
  start: (game: Game) => GameRunner,
): Promise<void> {
  let runner: GameRunner | undefined;
  let reload: (() => Promise<Game>) | undefined;
  let loads = 0;

  const show = (error: unknown): void => {
    const { message } = explainError(error);
    notify(message);
    viewer?.showError(message);
  };
  const stop = (): void => {
    try {
      runner?.close();
    } catch (error) {
      show(error);
    }
    runner = undefined;
  };
  const fail = (error: unknown): void => {
    stop();
    show(error);
  };

  defer(stop);
  await new Promise<void>((compiled, failed) => {
    const changed = (load: () => Promise<Game>): void => {
      reload = load;
      viewer?.resume();
      compiled();
    };
    watch(changed).then(defer, failed);
  });
  await loop(async () => {
    try {
      if (reload) {
        const load = reload;
        reload = undefined;
        stop();
        board.showDigits('');
        runner = start(await load());
        viewer?.showError(null);
        if (loads++ > 0) notify('Reloaded.');
      }
      await runner?.frame();
    } catch (error) {
      fail(error);
    }
    if (runner) return !runner.hasQuit;
    await board.readInput();
    await board.gpu.present();
    return true;
  }, fail);
}
