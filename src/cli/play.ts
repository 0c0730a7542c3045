import type { Running } from '../board/running.js';
import type { DevicePlayer } from '../capture/device-recording.js';
import { ColendaError, quote } from '../common/errors.js';
import { EXCUSED_IN_GAMES } from '../emulator/finding-kinds.js';
import type { Playback } from '../engine/recording/playback.js';
import { addCrash, explainError, javaScriptSuspect } from './games/explain.js';
import { armKindOf, type FoundGame, findGame } from './games/find.js';
import { followLines } from './games/lines/follow-lines.js';
import { resetLoopGuard } from './games/loop-guard.js';
import { withMaps } from './games/maps.js';
import { openGameSource } from './games/open-source.js';
import { openPlayback, runGame } from './games/run-game.js';
import { checkProgramOptions, runProgram } from './games/run-program.js';
import { type GameSource, isProgram, type Playable } from './games/source.js';
import type { PlayCommandOptions } from './options.js';
import { type Drivers, openDrivers } from './session/drivers.js';
import { Lifetime } from './session/lifetime.js';
import { readRecording } from './session/recording.js';
import { openSession, type Session } from './session/session.js';

const EXIT_GRACE_MS = 500;

/** What `colenda-run <game>` was asked to do. */
interface Request {
  readonly lifetime: Lifetime;
  readonly found: FoundGame;
  readonly source: GameSource;
  /** Every file that the run reads. It grows as the game is loaded. */
  readonly inputs: ReadonlySet<string>;
  readonly options: PlayCommandOptions;
}

export async function play(
  nameOrPath: string,
  args: readonly string[],
  options: PlayCommandOptions,
): Promise<void> {
  const kind = armKindOf(nameOrPath);
  if (options.target !== undefined && kind !== 'source')
    throw new ColendaError('--target chooses a program in a folder of C or assembly: leave it out.');
  if ((options.insmod ?? options.node) && kind !== 'source' && kind !== 'executable')
    throw new ColendaError(
      '--insmod and --node are for a folder with the source of a kernel module: leave them out.',
    );
  if (kind) return (await import('./arm/command.js')).runArm(nameOrPath, kind, args, options);
  const found = findGame(nameOrPath);
  if (options.gdb !== undefined)
    throw new ColendaError('--gdb debugs C and assembly. For TypeScript, use the debugger of Node.js.');
  if (args.length > 0)
    throw new ColendaError(`Too many arguments: only an ARM program takes any, such as ${quote(args[0])}.`);
  const inputs = new Set(options.input === undefined ? [] : [options.input]);
  const onFile = (path: string): void => void inputs.add(path);
  const source = withMaps(
    await openGameSource(found, { onFile, canUnload: options.watch }),
    options.maps,
    onFile,
  );
  await playSource(found, source, options, inputs);
}

export async function playSource(
  found: FoundGame,
  source: GameSource,
  options: PlayCommandOptions,
  inputs: ReadonlySet<string> = new Set(),
): Promise<void> {
  try {
    await Lifetime.run((lifetime) =>
      (options.watch ? playAndWatch : playOnce)({ lifetime, found, source, inputs, options }),
    );
  } finally {
    // A timer or a socket that a user's game left open must not keep the command alive.
    setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
  }
}

async function start(
  { found, source, options }: Request,
  drivers: Drivers,
  playable: Playable,
  playback?: Playback,
  player?: DevicePlayer,
): Promise<Running> {
  const { findings, emulator, isInspected } = drivers.session;
  const lines =
    source.hasLines && isInspected && emulator ? followLines(drivers.board.gpu, emulator) : undefined;
  const isGame = !isProgram(playable);
  findings.suspect = { ...javaScriptSuspect(), authorOf: isGame ? lines?.authorOf : undefined };
  findings.excused = isGame ? EXCUSED_IN_GAMES : [];
  if (isGame) return runGame(drivers, found, playable, options, { playback, blockLayer: lines?.blockLayer });
  checkProgramOptions(options);
  return runProgram(drivers, found.name, playable, options, player);
}

async function playOnce(request: Request): Promise<void> {
  const { lifetime, found, source, inputs, options } = request;
  let playing: Session | undefined;
  const fail = (error: unknown): void => {
    resetLoopGuard();
    if (playing) addCrash(playing, error);
    lifetime.fail(explainError(error));
  };
  lifetime.onUncaught = fail;
  try {
    const playable = await lifetime.unlessStopped(source.load());
    const playback =
      options.input === undefined || isProgram(playable)
        ? undefined
        : await lifetime.unlessStopped(openPlayback(options.input, found, playable));
    const drivers = await openDrivers(await openSession(lifetime, options, inputs), options);
    if (isProgram(playable)) checkProgramOptions(options);
    const player = isProgram(playable)
      ? await lifetime.unlessStopped(readRecording(options, found.name))
      : undefined;
    playing = drivers.session;
    const running = await start(request, drivers, playable, playback, player);
    lifetime.defer(() => running.close(fail));
    await drivers.session.loop(() => running.frame());
  } catch (error) {
    fail(error);
  }
}

async function playAndWatch(request: Request): Promise<void> {
  const { lifetime, source, inputs, options } = request;
  const { watch } = source;
  if (!watch) throw new ColendaError(`${source.name} is built in: give --watch the folder of your own game.`);
  const { Watcher } = await import('./games/watch.js');
  const drivers = await openDrivers(await openSession(lifetime, options, inputs), options);
  await new Watcher(drivers, source, (playable) => start(request, drivers, playable)).run(watch);
}
