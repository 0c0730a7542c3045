import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { describeFinding } from '../../../src/findings/describe.js';
import { buildProgram } from '../../../src/toolchain/c/build.js';
import { writeProject } from '../../support/c-project.js';
import { runBuild } from './run.js';

export const sourceOf = (name) => readFileSync(join(import.meta.dirname, `${name}.c`), 'utf8');

export const projectOf = (name, flags = '') =>
  writeProject({ 'main.c': sourceOf(name), Makefile: `all:\n\tgcc ${flags} -pthread -o main main.c\n` });

export const buildCase = (name, flags = '') => buildProgram(projectOf(name, flags), { checks: true });

/** The line that a comment marks. */
export const lineOf = (name) =>
  sourceOf(name)
    .split('\n')
    .findIndex((text) => text.includes('/* here */')) + 1;

export async function expectOneFinding(name, kind, text, flags = '') {
  const { findings } = await runBuild(await buildCase(name, flags));
  expect(findings.map((finding) => `${finding.place?.line} ${finding.kind}`)).toEqual([
    `${lineOf(name)} ${kind}`,
  ]);
  expect(describeFinding(findings[0])).toMatch(text);
}
