import type { Game } from '../../engine/game.js';
import { loadBuiltIn } from './built-in.js';
import { findGame } from './find.js';

/** Where a game comes from. */
export interface GameSource {
  readonly name: string;
  load(): Promise<Game>;
  /** Calls `changed` now and after each save, until the returned function is called. */
  watch?(changed: (load: () => Promise<Game>) => void): Promise<() => Promise<void>>;
  readonly guard?: (work: () => void) => void;
}

export async function openGameSource(nameOrPath: string): Promise<GameSource> {
  const { name, entry } = findGame(nameOrPath);
  if (entry === undefined) return { name, load: () => loadBuiltIn(name) };
  const { UserGame } = await import('./user-game.js');
  return new UserGame(name, entry);
}
