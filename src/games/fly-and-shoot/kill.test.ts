import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FakeGame, FolderShelf } from 'colenda/fakes';
import { expect, it } from 'vitest';
import { ROOT } from '../../../test/support/requirements.js';
import { scratchFolder } from '../../../test/support/scratch.js';
import flyAndShoot from './game.js';

/** Changes the mode and loses a game. At the given file operation it is killed, halfway through if that is a write. */
const DOOMED_PLAYER = `
  import fs from 'node:fs';
  import { syncBuiltinESMExports } from 'node:module';
  import { FakeGame, FolderShelf } from './dist/fakes.js';
  import built from './dist/games/fly-and-shoot.cjs';

  const [folder, fatal] = process.argv.slice(1);
  const run = await FakeGame.start(built.default, { shelf: new FolderShelf('fly', folder) });
  let operations = 0;
  for (const name of ['writeSync', 'writeFileSync', 'fsyncSync', 'renameSync']) {
    const real = fs[name];
    fs[name] = (file, data, ...rest) => {
      if (++operations < Number(fatal)) return real(file, data, ...rest);
      if (name.startsWith('write')) real(file, data.slice(0, data.length >> 1));
      process.kill(process.pid, 'SIGKILL');
    };
  }
  syncBuiltinESMExports();
  await run.until(() => run.scene === 'menu');
  for (const key of [2, 0, 0, 3, 0, 3, 0]) await run.tap('KEY' + key);
  await run.until(() => run.scene === 'game over');
`;

it('keeps settings and history whole, wherever in a save it is killed', async () => {
  const outcomes = new Set<string>();
  for (let fatal = 1, signal: string | null = 'SIGKILL'; signal; fatal++) {
    const folder = scratchFolder();
    const shelf = new FolderShelf('fly', folder);
    shelf.write('settings', '{"version":1,"data":{"mode":"EASY","missiles":5,"sound":false}}');
    shelf.write('scores', '{"version":1,"data":{"best":[41,7],"recent":[7,41]}}');
    const args = ['--input-type=module', '-e', DOOMED_PLAYER, folder, String(fatal)];
    const child = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
    expect(child.stderr).toBe('');
    signal = child.signal;

    const run = await FakeGame.start(flyAndShoot, { shelf });
    await run.frames(2);
    expect([run.digits, run.notices]).toEqual(['41', []]);
    const read = (name: string) => JSON.parse(readFileSync(join(folder, 'fly', name), 'utf8')).data;
    outcomes.add(`${signal}: ${Object.values(read('settings.json'))} ${read('scores.json').recent}`);
  }
  expect([...outcomes]).toEqual([
    'SIGKILL: EASY,5,false 7,41',
    'SIGKILL: NORMAL,5,false 7,41',
    'null: NORMAL,5,false 0,7,41',
  ]);
});
