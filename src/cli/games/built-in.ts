import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../../drivers/package-path.js';
import type { Game } from '../../engine/game.js';

/** One module for each game, with its art already converted. */
const FOLDER = packagePath('dist/games');

export function builtInNames(): string[] {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith('.js'));
  return files.map((file) => file.slice(0, -'.js'.length)).sort();
}

export async function loadBuiltIn(name: string): Promise<Game> {
  return (await import(pathToFileURL(join(FOLDER, `${name}.js`)).href)).default;
}
