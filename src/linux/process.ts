import type { Stop } from '../cpu/index.js';
import { hex } from '../emulator/misuse.js';
import { handleSystemCall } from './calls/dispatch.js';
import { installDriverFiles } from './devices/driver-file.js';
import { installI2c } from './devices/i2c-file.js';
import { InputNotReady } from './devices/terminal.js';
import { TerminalFile, terminalStatus } from './devices/terminal-file.js';
import { describeDeath, handleFault } from './faults.js';
import { Descriptors } from './files/descriptors.js';
import { HOME } from './files/file-system.js';
import { OpenFlag } from './files/open-file.js';
import { asFolder } from './files/stored-files.js';
import { type Ending, Kernel, type KernelOptions } from './kernel.js';
import type { Executable } from './load/elf.js';
import { startProgram } from './load/start.js';
import { Modules } from './modules/modules.js';
import type { ModuleSetup } from './modules/setup.js';
import { Signal } from './signals/numbers.js';
import { fromKernel } from './signals/signals.js';
import { installSystemFiles, type Libraries } from './system-files.js';
import { Thread } from './thread.js';

const ENVIRONMENT = [`HOME=${HOME}`, 'PATH=/usr/bin:/bin', 'TERM=xterm', 'USER=root'];

export interface ProcessOptions extends KernelOptions {
  readonly executable: Executable;
  /** The executable's file name. */
  readonly name: string;
  readonly args?: readonly string[];
  /** Where it starts, as a path from its folder. By default that is the folder itself. */
  readonly workingDirectory?: string;
  /** What /lib holds. A static executable needs nothing there. */
  readonly libraries?: Libraries;
  /** They are loaded before the program starts, and unloaded after it. */
  readonly modules?: ModuleSetup;
  readonly launcher?: Launcher;
}

/** What a shell script does before it starts the executable. */
export interface Launcher {
  /** They go before the user's arguments. */
  readonly args: readonly string[];
  /** As `NAME=value`. */
  readonly environment: readonly string[];
  /** Paths that are open for reading, by descriptor. */
  readonly openFiles: ReadonlyMap<number, string>;
}

/** An ARM program on an emulated board, from its start to its end. */
export class Process {
  readonly kernel: Kernel;
  /** Where the program finds its own executable. */
  readonly path: string;
  readonly modules: Modules | undefined;
  /** Whether a signal has been sent from outside. */
  wasSignalled = false;
  private readonly name: string;
  private readonly listeners: (() => void)[];

  /** Loads the program. It starts at the board's present time. */
  constructor(options: ProcessOptions) {
    const { board, terminal, executable, name, args = [], libraries, launcher } = options;
    const serve = (thread: Thread, trap: Stop): void =>
      trap.kind === 'svc' ? handleSystemCall(kernel, thread) : handleFault(kernel, thread, trap);
    const kernel: Kernel = new Kernel(options, (thread, trap) =>
      this.modules ? this.modules.handleTrap(thread, trap, serve) : serve(thread, trap),
    );
    this.kernel = kernel;
    this.name = name;
    const { fileSystem } = kernel;
    if (options.workingDirectory) fileSystem.current = asFolder(fileSystem.find(options.workingDirectory));
    const path = fileSystem.current.pathOf(name);
    this.path = path;
    installSystemFiles(kernel, path, libraries);
    installDriverFiles(kernel, board);
    installI2c(kernel, board);
    const registers = startProgram(kernel, {
      executable,
      path,
      argv: [`./${name}`, ...(launcher?.args ?? []), ...args],
      environment: [...ENVIRONMENT, ...(launcher?.environment ?? [])],
    });

    const [descriptors, status] = [new Descriptors(), terminalStatus()];
    for (const number of [0, 1, 2])
      descriptors.add(new TerminalFile(terminal, status, OpenFlag.readWrite, number));
    for (const [number, file] of launcher?.openFiles ?? [])
      descriptors.add(fileSystem.open(file, fileSystem.current, 0), false, number);
    const thread = new Thread(kernel.newId(), registers, descriptors, new Map());
    thread.name = name;
    kernel.start(thread);
    if (options.modules?.images.length)
      kernel.drivers = this.modules = new Modules(kernel, board, options.modules, thread);

    this.listeners = [
      terminal.onInput.add(kernel.noteChange),
      terminal.onSignal.add((signal) => this.signal(signal)),
      board.input.onChange.add(() => {
        kernel.input.receive();
        kernel.noteChange();
      }),
      board.onMisuse.add(({ kind }) => kind === 'no-device' && this.hang()),
    ];
  }

  /** Undefined while it runs. */
  get ending(): Ending | undefined {
    return this.kernel.ending;
  }

  /** One line on what killed it, if something did. */
  get causeOfDeath(): string | undefined {
    const death = this.ending?.death;
    return death && describeDeath(this.kernel, this.name, death.info, death.thread);
  }

  /** On both cores, with those of the loops that were skipped. */
  get instructions(): number {
    return this.kernel.scheduler.instructions;
  }

  get isMouseOpen(): boolean {
    return this.kernel.input.isMouseOpen;
  }

  /** Whether every thread sleeps with no time limit, so that only input can wake one. */
  get isAsleep(): boolean {
    return this.kernel.scheduler.isAsleep;
  }

  /**
   * Runs until the board's clock shows `time`, or the program ends. Returns false if it stopped early because a
   * listener to `terminal.onEmpty` threw `InputNotReady`. Calling it again then goes on as if it had not stopped.
   *
   * @param takesBreaks It also returns while the clock wants a break.
   */
  runUntil(time: number, takesBreaks = false): boolean {
    try {
      this.kernel.physicalPages.followLog();
      this.kernel.scheduler.runUntil(time, takesBreaks);
      this.kernel.mappings.syncAfterFrame();
      return true;
    } catch (error) {
      if (!(error instanceof InputNotReady)) throw error;
      this.kernel.mappings.trySync();
      return false;
    }
  }

  /** Sends a signal from outside, as Ctrl-C does. It is safe to call at any moment. */
  signal(signal: number): void {
    const { timeline, signals } = this.kernel;
    this.wasSignalled = true;
    timeline.alarms.setAlarm(timeline.ms, () => signals.send(fromKernel(signal)));
  }

  /** Lets go of its files, the board and the terminal, which another process can then use. */
  close(): void {
    for (const stopListening of this.listeners) stopListening();
    for (const { descriptors } of this.kernel.threads.values()) descriptors.closeAll();
    this.kernel.mappings.trySync();
    this.kernel.fileSystem.close();
    this.modules?.close();
    this.kernel.scheduler.stop();
    this.kernel.physicalPages.close();
    this.kernel.terminal.reset();
  }

  private hang(): void {
    const { kernel } = this;
    const { task, address } = kernel.scheduler.runner.halt();
    const cause = `nothing answers at physical address ${hex(address)}, which would hang the board`;
    this.modules?.crash();
    kernel.kill(task as Thread, fromKernel(Signal.SIGBUS, cause));
  }
}
