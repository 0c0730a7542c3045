import { mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { ColendaError, messageOf } from '../common/errors.js';
import { makeFolder } from './files/owner.js';

export const SCRATCH_PREFIX = 'incomplete-';

/** For what can be made again. */
export const cacheFolder = (): string =>
  resolve(process.env.COLENDA_CACHE_DIR || envPaths('colenda', { suffix: '' }).cache);

/** A new folder in a part of the cache. What is made there can be renamed into place in one step. */
export function makeScratchIn(folder: string): string {
  try {
    makeFolder(folder);
    return mkdtempSync(join(folder, SCRATCH_PREFIX));
  } catch (error) {
    throw new ColendaError(
      `Cannot write to the cache (${messageOf(error)}): set COLENDA_CACHE_DIR to another folder.`,
    );
  }
}
