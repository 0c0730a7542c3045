import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { buildProgram } from '../../../src/toolchain/c/build.js';
import { CHROMIUM, LONG_POLL, playInBrowser } from '../../support/browser.js';
import { CROSS_GCC, writeProject } from '../../support/c-project.js';
import { COLENDA_RUN, runCommand } from '../../support/commands.js';
import { findProgram } from '../../support/requirements.js';
import { scratchFolder } from '../../support/scratch.js';
import { buildCase, expectOneFinding, lineOf, projectOf, sourceOf } from './cases.js';
import { runBuild } from './run.js';

const CSMITH = findProgram('csmith');
const [first, last = first] = (process.env.COLENDA_CSMITH_SEEDS ?? '5-8').split('-').map(Number);

describe.skipIf(!CROSS_GCC)('the checks of memory and threads', () => {
  // biome-ignore format: a table
  it.each([
    ['index-global', '', 'index-out-of-range', /index 10 is outside scores.*not with <=/],
    ['index-local', '', 'index-out-of-range', /index -1 is outside speeds/],
    ['index-row', '-O2', 'index-out-of-range', /outside game->cells\[y\]/],
    ['pointer-global', '', 'memory-overflow', /writes element 8, past the end of pixels, which has 8 elements/],
    ['pointer-local', '-marm', 'memory-overflow', /reads element 3, past the end of tilts/],
    ['heap', '', 'memory-overflow', /the block of scores, which has 10 bytes.*allocated at main.c:3/s],
    ['variable-length', '', 'memory-overflow', /strcpy writes past the end of label/],
    ['scanf', '', 'memory-overflow', /sscanf writes past the end of name, which has 6 bytes.*width/],
    ['scanf-member', '', 'memory-overflow', /past the end of players\[1\].name, which has 6 bytes/],
    ['strcpy', '', 'memory-overflow', /strcpy writes past the end of the block of copy.*final zero/],
    ['sprintf', '-O2', 'memory-overflow', /sprintf writes past the end of text, which has 8 bytes.*SIGABRT/],
    ['read', '', 'memory-overflow', /read writes past the end of packet, which has 3 bytes/],
    ['no-zero', '', 'memory-overflow', /puts reads past the end of word.*zero byte/],
    ['after-realloc', '', 'use-after-free', /writes the block of list.*freed at main.c:4/s],
    ['double-free', '', 'use-after-free', /frees the block of map a second time.*SIGABRT.*freed at main.c:4/s],
    ['unset-member', '', 'unset-variable', /ships\[1\].speed is used/],
    ['unset-heap', '', 'unset-variable', /Byte 8 of the block of hits.*calloc/],
    ['unset-text', '', 'unset-variable', /line\[0\] is used by strcat/],
    ['row-before', '', 'memory-overflow', /reads element -1, before the start of board/],
    ['row-after', '', 'memory-overflow', /writes element 20, past the end of board/],
    ['one-limit', '', 'index-out-of-range', /outside xs.*Also at main.c:6/s],
    ['small-block', '', 'memory-overflow', /the block of ball, which has 4 bytes.*sizeof.*Also at main.c:7/s],
    ['block-member', '', 'memory-overflow', /strcpy writes past the end of player->name, which has 4 bytes/],
    ['read-member', '', 'memory-overflow', /read writes past the end of mouse.packet, which has 3 bytes/],
    ['smashed-stack', '', 'memory-overflow', /past the end of name.*Then the program was killed/],
    ['free-variable', '', 'wrong-free', /frees scores, which is a variable.*SIGABRT/],
    ['race-with-flags', '', 'lost-update', /both change score.*changes it at main.c:7/s],
    ['ended-holder', '', 'deadlock', /never unlocked.*held when it ended.*waits at main.c:12/s],
    ['volatile-break', '-O2', 'missing-volatile', /Declare ready volatile/],
    ['leak', '', 'leak', /note.*the block of sprite/],
    ['signed-overflow', '-fsanitize=address,undefined', 'undefined-behaviour', /A sum is too large/],
    ['race', '', 'lost-update', /both change total, with no lock.*changes it at main.c:5/s],
    ['race', '-O2', 'lost-update', /both change total/],
    ['race-reset', '', 'lost-update', /both change moved.*main thread changes it at main.c:15/s],
    ['held-mutex', '', 'held-mutex', /mutex screen, and never unlocks it.*waits at main.c:11/s],
    ['volatile', '-O2', 'missing-volatile', /Declare started volatile/],
    ['volatile-port', '-O2', 'missing-volatile', /a device's register only once.*volatile type/],
    ['volatile-count', '-O1', 'missing-volatile', /Declare stop volatile/],
  ])('name the line of %s %s', (name, flags, kind, text) => expectOneFinding(name, kind, text, flags));

  it.each([
    ['volatile', ''],
    ['turns', ''],
    ['kept-blocks', ''],
    ['correct-memory', '-O2'],
    ['correct-threads', '-O2'],
    ['correct-memory', '-marm'],
  ])('find nothing in %s %s', async (name, flags) => {
    expect(await runBuild(await buildCase(name, flags))).toMatchObject({ findings: [], status: 0 });
  });

  // A file whose inline assembly names a register keeps all its variables in the plain frame.
  it.each([
    ['-mthumb', ''],
    ['-marm', ''],
    ['-mthumb', 'void names(void) { asm("mov r4, r4"); }'],
    ['-marm', 'void names(void) { asm("mov r4, r4"); }'],
  ])('find nothing when translated code lets others read its frame, with %s %s', async (flags, extra) => {
    const folder = writeProject({
      'main.c': sourceOf('shared-frames') + extra,
      Makefile: `all:\n\tgcc ${flags} -o main main.c\n`,
    });
    const built = await buildProgram(folder, { checks: true });
    const interpreted = await runBuild(built, { translate: 'nothing' });
    expect(interpreted).toMatchObject({ findings: [], status: 0, output: expect.stringContaining('2220') });
    expect(await runBuild(built, { translate: 'everything' })).toEqual(interpreted);
  });

  it.each(['unset', 'unset-member', 'unset-heap', 'correct-memory'])(
    'find the same in %s, whether or not it is translated',
    async (name) => {
      const built = await buildCase(name);
      const interpreted = await runBuild(built, { translate: 'nothing' });
      expect(await runBuild(built, { translate: 'everything' })).toEqual(interpreted);
    },
  );

  it.skipIf(!CSMITH).each(Array.from({ length: last - first + 1 }, (_, index) => first + index))(
    "find nothing in csmith's program %i",
    async (seed) => {
      const source = execFileSync(CSMITH, ['--seed', `${seed}`], { cwd: scratchFolder() });
      const flags = `-w ${seed % 2 ? '-mthumb' : '-marm'} ${seed % 4 === 3 ? '-O2' : '-O0'}`;
      const headers = readdirSync('/usr/include/csmith').filter((name) => name.endsWith('.h'));
      const folder = writeProject({
        ...Object.fromEntries(headers.map((name) => [name, readFileSync(`/usr/include/csmith/${name}`)])),
        'main.c': source,
        Makefile: `all:\n\tgcc ${flags} -std=gnu99 -o main main.c\n`,
      });
      const { findings, status = 0 } = await runBuild(await buildProgram(folder, { checks: true }), {
        frames: 3,
        translate: seed % 4 === 0 ? 'hot' : 'everything',
      });
      expect({ findings, status }).toEqual({ findings: [], status: 0 });
    },
  );

  it('let a program survive assembly that changes r4 to r11, as it does on a board', async () => {
    const folder = writeProject({
      'main.c':
        'int main(void) { int i, a[3] = {1, 2, 3}; for (i = 0; i < 3; i++) a[i] += wipe(); return a[2]; }',
      'wipe.s': `.global wipe\n.type wipe, %function\nwipe:\n${[0, 4, 5, 6, 8, 9, 10, 11].map((r) => `mov r${r}, #1\n`).join('')}bx lr\n`,
    });
    expect((await runBuild(await buildProgram(folder, { checks: true }))).status).toBe(4);
  });

  it('let a read past a table get the next variable, as it does on a board', async () => {
    const main = 'int table[2] = {1, 2}, next = 7; int main(int count) { return table[count + 1]; }';
    const { status, findings } = await runBuild(
      await buildProgram(writeProject({ 'main.c': main }), { checks: true }),
    );
    expect([status, findings.map(({ kind }) => kind)]).toEqual([7, ['index-out-of-range']]);
  });

  it('keep large and small variables in their order, so that such a read gets the right one', async () => {
    const lengths = [9, 7, 300, 1, 12, 40, 2, 10];
    const main = `${lengths.map((length, at) => `int table${at}[${length}] = {${at + 1}};`).join('\n')}
      int main(int count) {
        ${lengths
          .slice(0, -1)
          .map((length, at) => `printf("%d", table${at}[count + ${length - 1}]);`)
          .join('\n')}
        return 0;
      }`;
    const folder = writeProject({ 'main.c': `#include <stdio.h>\n${main}` });
    for (const checks of [undefined, 'all'] as const)
      expect((await runBuild(await buildProgram(folder, { checks }))).output).toBe('2345678');
  });

  it.each([
    ['', false],
    ['-O2', true],
  ])('say whether values are followed, with "%s"', (flags, isOff) => {
    const { stderr } = runCommand(COLENDA_RUN, [projectOf('unset', flags), '--headless', '--check']);
    expect([/fault: unset-variable/.test(stderr), /not checked in optimised code/.test(stderr)]).toEqual([
      !isOff,
      isOff,
    ]);
  });

  it("come with the compiler's warnings about = and == in each other's place", async () => {
    const main = 'int main(int lives) {\nif (lives = 0) return 1;\nlives == 3;\nreturn 0;\n}';
    const { stderr } = runCommand(COLENDA_RUN, [writeProject({ 'main.c': main }), '--headless']);
    expect(stderr).toMatch(/main.c:2:\d+: warning: .*assignment.*main.c:3:\d+: warning: .*no effect/s);
  });

  it('are left out of `build`, and --check says so of its executable', () => {
    const folder = projectOf('index-global', '-fsanitize=address');
    const output = `${scratchFolder()}/main`;
    expect(runCommand(COLENDA_RUN, ['build', folder, '-o', output]).stderr).toMatch(/built without it/);
    expect(readFileSync(output, 'latin1')).not.toMatch(/__asan|__ubsan|colenda_checks|-fsanitize/);
    const { status, stderr } = runCommand(COLENDA_RUN, [output, '--headless', '--check']);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/without the checks of indexes, overflows/)]);
  });

  it.skipIf(!CHROMIUM)('are on in the viewer', async () => {
    const { page } = await playInBrowser([projectOf('held-mutex')]);
    await page.getByRole('button', { name: /1 fault/ }).click();
    await expect
      .poll(() => page.textContent('#traps'), LONG_POLL)
      .toMatch(new RegExp(`never unlocked.*main.c:${lineOf('held-mutex')}.*mutex screen`, 's'));
  });
});
