import { CLOCK_READ_MS } from '../../emulator/virtual-clock.js';
import { CALL_NAMES, type CallName } from '../calls/names.js';
import { Errno, fail, resultOf } from '../errno.js';
import { OpenFlag } from '../files/open-file.js';
import { cycleAt } from '../scheduler/cycles.js';
import type { Thread } from '../thread.js';
import type { Context } from './context.js';
import { CdevField, FileField } from './functions/devices.js';
import { MODULES } from './layout.js';
import { ModuleFile } from './module-file.js';
import { Operation, operate } from './operations.js';
import { askReadiness, filesPolledBy } from './polling.js';
import { ERESTARTSYS, type Procedure, type Task } from './task.js';

const INODE_SIZE = 12;
const PRIVATE_DATA = 24;
const ENOIOCTLCMD = 515;
const MAX_VECTORS = 1024;
/** Those that Linux serves for every file: FIONBIO, FIONCLEX and FIOCLEX. */
const GENERAL_REQUESTS = [0x5421, 0x5450, 0x5451];
const CALL_CYCLES = cycleAt(CLOCK_READ_MS);

/** The calls that look for a device, and the register that holds the path. */
const PATH_REGISTERS: Partial<Record<CallName, number>> = {
  open: 0,
  creat: 0,
  access: 0,
  stat64: 0,
  openat: 1,
  faccessat: 1,
  fstatat64: 1,
};
const OPENING_CALLS: readonly CallName[] = ['open', 'creat', 'openat'];

type FileCall = (
  context: Context,
  file: ModuleFile,
  r1: number,
  r2: number,
  r3: number,
  r4: number,
  r5: number,
) => Procedure;

/** With no `position`, it uses the file's own. */
function* transfer(
  context: Context,
  file: ModuleFile,
  operation: number,
  buffer: number,
  count: number,
  position?: number,
): Procedure {
  if (!(operation === Operation.read ? file.isReadable : file.isWritable)) fail('EBADF');
  if (buffer + count > MODULES.start) fail('EFAULT');
  const pointer = position ?? file.file + FileField.position;
  return (yield* operate(context, file, operation, file.file, buffer, count, pointer)) ?? fail('EINVAL');
}

const plain =
  (operation: number): FileCall =>
  (context, file, buffer, count) =>
    transfer(context, file, operation, buffer, count);

/** A module gets each piece in a call of its own. */
const vectored = (operation: number): FileCall =>
  function* (context, file, vectors, count) {
    let total = 0;
    for (let index = 0; index < (count > MAX_VECTORS ? fail('EINVAL') : count); index++) {
      const [buffer, length] = context.kernel.user.words(vectors + 8 * index, 2);
      const done = yield* transfer(context, file, operation, buffer, length);
      if (done < 0) return total || done;
      total += done;
      if (done !== length) break;
    }
    return total;
  };

const positioned = (operation: number): FileCall =>
  function* (context, file, buffer, count, _, low, high) {
    const position = context.heap.allocate(8, 'kernel');
    try {
      context.memory.setWords(position, low, high);
      return yield* transfer(context, file, operation, buffer, count, position);
    } finally {
      context.heap.free(position);
    }
  };

/** Gives the low word of the new position. The high word is left in r1. */
function* seek(context: Context, file: ModuleFile, low: number, high: number, whence: number): Procedure {
  return (yield* operate(context, file, Operation.llseek, file.file, 0, low, high, whence)) ?? fail('ESPIPE');
}

const FILE_CALLS: Partial<Record<CallName, FileCall>> = {
  read: plain(Operation.read),
  write: plain(Operation.write),
  readv: vectored(Operation.read),
  writev: vectored(Operation.write),
  pread64: positioned(Operation.read),
  pwrite64: positioned(Operation.write),
  lseek: (context, file, offset, whence) => seek(context, file, offset, offset >> 31, whence),

  *_llseek(context, file, high, low, result, whence) {
    const position = yield* seek(context, file, low, high, whence);
    const upper = context.tasks.current.thread.registers.get(1) | 0;
    if (upper < 0) return position;
    context.kernel.user.writeWords(result, [position, upper]);
    return 0;
  },

  *ioctl(context, file, request, argument) {
    const result = yield* operate(context, file, Operation.ioctl, file.file, request, argument);
    return result === undefined || result === -ENOIOCTLCMD ? -Errno.ENOTTY : result;
  },
};

/** Tells the modules of the files that have been closed. */
export function* releaseClosed(context: Context): Procedure<void> {
  const { nodes, heap } = context;
  for (let file = nodes.closed.shift(); file; file = nodes.closed.shift()) {
    if (!file.file) continue;
    file.queues.clear();
    yield* context.workers.cancelAndWait(file.file);
    yield* operate(context, file, Operation.flush, file.file, 0);
    if (file.flags & OpenFlag.async) yield* operate(context, file, Operation.fasync, -1, file.file, 0);
    yield* operate(context, file, Operation.release, file.inode, file.file);
    context.files.delete(file.file);
    for (const block of [file.file, file.inode]) heap.free(block);
  }
}

/** Offers a new file to its module. Returns 0, or minus an error's number. */
function* open(context: Context, file: ModuleFile): Procedure {
  const { heap, memory, registry } = context;
  const { cdev } = registry.deviceAt(file.number) ?? fail('ENXIO');
  file.inode = heap.allocate(INODE_SIZE, 'kernel') || fail('ENOMEM');
  file.file = heap.allocate(FileField.size, 'kernel') || fail('ENOMEM');
  context.files.set(file.file, file);
  memory.setWords(file.inode, file.number, cdev);
  const mode = Number(file.isReadable) | (Number(file.isWritable) << 1);
  memory.setWords(file.file, memory.word(cdev + CdevField.operations), file.inode, 0, mode);
  const misc = [...registry.ownNodes.values()].find(
    ({ number, group }) => number === file.number && context.resources.has('misc', group),
  );
  memory.setWords(file.file + PRIVATE_DATA, misc?.group ?? 0);
  const result = (yield* operate(context, file, Operation.open, file.inode, file.file)) ?? 0;
  if (result >= 0) return 0;
  context.files.delete(file.file);
  for (const block of [file.file, file.inode]) heap.free(block);
  file.file = 0;
  return result;
}

/** After O_ASYNC has changed. */
function* changeSignalling(context: Context, file: ModuleFile, descriptor: number): Procedure {
  const isOn = Number((file.flags & OpenFlag.async) !== 0);
  return Math.min(0, (yield* operate(context, file, Operation.fasync, descriptor, file.file, isOn)) ?? 0);
}

/** Passes the program's system calls to the modules whose devices they are about. */
export class FileCalls {
  constructor(
    private readonly context: Context,
    /** Called when a thread has left the kernel. */
    private readonly onLeave: (task: Task) => void,
  ) {}

  /** `serve` does what the kernel does without modules. */
  handle(thread: Thread, serve: () => void): void {
    const { context } = this;
    const { registers, descriptors } = thread;
    const name = CALL_NAMES[registers.get(7)] ?? '';
    const call = FILE_CALLS[name];
    const first = registers.get(0);
    const file = call && descriptors.find(first);
    if (
      call &&
      file instanceof ModuleFile &&
      !(name === 'ioctl' && GENERAL_REQUESTS.includes(registers.get(1)))
    ) {
      context.kernel.cost += CALL_CYCLES;
      const r = registers;
      this.enter(thread, first, file, call(context, file, r.get(1), r.get(2), r.get(3), r.get(4), r.get(5)));
      return;
    }

    const polled = context.files.size > 0 ? filesPolledBy(context, thread, name) : [];
    if (polled.length > 0) {
      this.poll(thread, polled, serve);
      return;
    }

    const controlled = name.startsWith('fcntl') && descriptors.find(first);
    const flags = controlled ? controlled.flags : 0;
    const pathRegister = PATH_REGISTERS[name];
    if (pathRegister !== undefined) this.provideNode(registers.get(pathRegister));
    serve();
    const result = registers.get(0);
    const opened = OPENING_CALLS.includes(name) && descriptors.find(result);
    if (opened instanceof ModuleFile)
      this.enter(thread, first, opened, this.finishOpening(thread, opened, result));
    else if (controlled instanceof ModuleFile && (controlled.flags ^ flags) & OpenFlag.async)
      this.enter(thread, first, controlled, changeSignalling(context, controlled, first));
    else if (
      context.nodes.closed.length > 0 &&
      !thread.wait &&
      context.kernel.threads.has(thread.id) &&
      !context.tasks.inKernel(thread)
    )
      context.tasks.enter(
        thread,
        () => this.afterClosing(result),
        (_, task) => this.onLeave(task),
      );
  }

  private poll(thread: Thread, files: readonly ModuleFile[], serve: () => void): void {
    const { context } = this;
    function* ask(): Procedure {
      yield* askReadiness(context, files);
      return 0;
    }
    context.tasks.enter(thread, ask, (_, task) => {
      if (!task.isKilled) serve();
      for (const { pollers } of files) if (thread.wait) pollers.set(thread, thread.wait);
      this.onLeave(task);
    });
  }

  private provideNode(address: number): void {
    try {
      this.context.nodes.provide(this.context.kernel.user.text(address));
    } catch (error) {
      // The call itself then gives the error.
      resultOf(error);
    }
  }

  private *finishOpening({ descriptors }: Thread, file: ModuleFile, number: number): Procedure {
    const result = yield* open(this.context, file);
    if (result < 0 && descriptors.find(number) === file) descriptors.close(number);
    return result || number;
  }

  private *afterClosing(result: number): Procedure {
    yield* releaseClosed(this.context);
    return result;
  }

  /** `first` is the call's r0, which it needs if it starts again. */
  private enter(thread: Thread, first: number, file: ModuleFile, work: Procedure): void {
    const { tasks, kernel } = this.context;
    // Another thread may close the file meanwhile, and its module is told only when this call is over.
    file.references++;
    tasks.enter(
      thread,
      () => this.withFile(file, work),
      (result, task) => {
        const isInterrupted = result === -ERESTARTSYS && task.hasSeenSignal && !task.isKilled;
        thread.registers.set(0, isInterrupted ? first : result);
        if (isInterrupted) {
          // A sleep that the signal ends at once, so that the call fails with EINTR or starts again as any other does.
          kernel.waits.begin(thread, { reason: 'a signal', restarts: true });
          kernel.signals.check(thread);
          if (thread.wait) kernel.waits.interrupt(thread, true);
        }
        this.onLeave(task);
      },
    );
  }

  private *withFile(file: ModuleFile, work: Procedure): Procedure {
    let result: number;
    try {
      result = yield* work;
    } catch (error) {
      result = resultOf(error);
    }
    if (--file.references === 0) file.close();
    return this.context.nodes.closed.length > 0 ? yield* this.afterClosing(result) : result;
  }
}
