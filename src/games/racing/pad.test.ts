import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { COLENDA_RUN } from '../../../test/support/commands.js';
import { plugPad, SOCAT } from '../../../test/support/pseudo-pad.js';
import { scratchFolder } from '../../../test/support/scratch.js';
import { eventually } from '../../../test/support/waiting.js';

type Pad = Awaited<ReturnType<typeof plugPad>>;

/** What the pad shows for a command, by its first argument, after all that it has been sent. */
function shown(pad: Pad, command: string) {
  const packets = pad.packets().filter((packet) => packet.startsWith(`12${command}`));
  return new Map(packets.map((packet) => [Number(packet.slice(4, 6)), packet.slice(6, 8)]));
}

const digits = (pad: Pad) =>
  [5, 4, 3, 2, 1, 0].map((place) => shown(pad, '23').get(place)?.replace('ff', '  ')[1]).join('');
const panel = (pad: Pad) => pad.packets().findLast((packet) => packet.startsWith('1224'));

/** Presses a button until its LED lights, with noise before the packet and a gap inside it, and lets it go. */
async function press(pad: Pad, button: number) {
  pad.send(0x13, 0x12, 0x22, 0xff, 0x12, 0x22);
  await new Promise((resolve) => setTimeout(resolve, 30));
  pad.send(button, 1, 0x13);
  await eventually(() => shown(pad, '21').get(button) === '01');
  pad.send(0x12, 0x22, button, 0, 0x13);
  await eventually(() => shown(pad, '21').get(button) === '00');
}

it.skipIf(!SOCAT)('is played on the serial pad, through noise and unplugging', async () => {
  const cwd = scratchFolder();
  const [port, logFile] = [join(cwd, 'pad'), join(cwd, 'game_debug.log')];
  const logged = (text: string) =>
    eventually(() => existsSync(logFile) && readFileSync(logFile, 'utf8').includes(text));
  let pad = await plugPad(port);
  const args = [COLENDA_RUN, 'racing', '--pad', port, '--seed', '1', '--port', '0', '--no-open'];
  const env = { ...process.env, GAME_DEBUG: '1', COLENDA_DATA_DIR: cwd };
  const game = spawn(process.execPath, args, { cwd, env, stdio: 'ignore' });
  const exited = once(game, 'exit');
  onTestFinished(() => void game.kill('SIGKILL'));
  await eventually(() => panel(pad) === '1224030013');

  // Right to "2 PLAYERS", start to choose it, and start again to race.
  for (const button of [1, 2, 2]) await press(pad, button);
  await logged('scene: play');
  await eventually(() => /^1 +\d+0$/.test(digits(pad)));
  for (const [button, move] of [
    [0, 'P1 left'],
    [1, 'P1 right'],
    [3, 'P2 left'],
    [4, 'P2 right'],
  ] as const) {
    await press(pad, button);
    await logged(move);
  }
  await eventually(() => /^2 +\d+0$/.test(digits(pad)));

  await logged(' item');
  await press(pad, 2);
  await logged('scene: paused');
  const color = /(red|green|blue) item/.exec(readFileSync(logFile, 'utf8'))?.[1] ?? '';
  expect(pad.packets()).toContain({ red: '1224000013', green: '1224010013', blue: '1224020013' }[color]);

  const before = panel(pad);
  await pad.unplug();
  pad = await plugPad(port);
  await eventually(() => panel(pad) === before && /^[12] +\d+$/.test(digits(pad)));
  await press(pad, 2);
  await eventually(() => /scene: paused.*scene: play/s.test(readFileSync(logFile, 'utf8')));

  game.kill('SIGINT');
  await exited;
  await eventually(() => digits(pad) === '      ' && panel(pad) === '1224030013');
  expect(JSON.parse(readFileSync(join(cwd, 'racing/scores.json'), 'utf8')).data.best).toHaveLength(2);
});
