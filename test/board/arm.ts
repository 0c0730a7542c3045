import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { findProgram, ROOT } from '../support/requirements.js';

const QEMU = findProgram('qemu-arm-static');

/** For `describe.skipIf(!CAN_BUNDLE)`. */
export const CAN_BUNDLE = Boolean(findProgram('mmdebstrap') && QEMU);
export const COLENDA_QEMU = `${QEMU} -cpu cortex-a9`;
export const COLENDA_CACHE_DIR = join(ROOT, '.cache/bundle');

/** A scratch folder for all the tests of a file, since a bundle takes seconds to make. */
export function sharedFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'colenda-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
