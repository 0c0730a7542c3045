import { type Command, InvalidArgumentError, Option } from 'commander';

/** Which machine to use. */
export interface TargetOptions {
  readonly board?: boolean;
  readonly emulator?: boolean;
  readonly sysroot?: string;
  readonly profile?: string;
}

/** What a run leaves behind. */
export interface OutputOptions {
  readonly screenshot?: string;
  readonly record?: string;
  readonly trace?: string;
  readonly saveInput?: string;
  readonly stats?: boolean;
}

export interface SessionOptions extends TargetOptions, OutputOptions {
  readonly headless?: boolean;
  readonly frames?: number;
  readonly view?: boolean;
  readonly port?: number;
  readonly open?: boolean;
  readonly pad?: string;
  /** The recording or trace that is being played. */
  readonly input?: string;
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export function addTargetOptions(command: Command): Command {
  return command
    .optionsGroup('Where it runs:')
    .addOption(new Option('--board', 'insist on the real board').conflicts('emulator'))
    .option('--emulator', 'insist on the emulator')
    .option('--profile <name>', "the bitstream: lab, upstream, or the path of a build's hps_0.h")
    .option('--sysroot <folder>', 'look for /dev, /proc and /sys under this folder')
    .option('--port <n>', "the viewer's port, or 0 for any free one", wholeNumber(0, 65535))
    .option('--no-open', 'do not open a browser');
}

export function addSessionOptions(command: Command): Command {
  return addTargetOptions(command)
    .option('--headless', 'no viewer, and on the emulator no pacing')
    .addOption(new Option('--view', 'serve the viewer beside a real board').conflicts('headless'))
    .option('--frames <n>', 'stop after this many frames', wholeNumber(1, 2 ** 32 - 1))
    .optionsGroup('What it saves:')
    .option('--screenshot <file.png>', 'the last frame')
    .option('--record <file.gif>', 'the whole run')
    .option('--trace <file>', 'every instruction that was sent')
    .option('--stats', 'end standard output with one line of JSON');
}
