import { MAX_COLOR } from '../../drivers/colenda/color.js';
import {
  BLANKING_MS,
  BLOCK_COUNT,
  FIFO_DEPTH,
  SPRITE_MEMORY_SIZE,
  SPRITE_REGISTERS,
} from '../../drivers/colenda/geometry.js';
import {
  addressOf,
  decodePolygon,
  FILLER_SLOT,
  isFiller,
  Opcode,
  opcodeOf,
  stallsGpu,
} from '../../drivers/colenda/instructions.js';
import { ACCESSES_PER_PUSH } from '../../drivers/colenda/port.js';
import type { Trace } from '../../drivers/colenda/trace.js';
import { BUS_ACCESS_MS } from '../bus.js';
import { GpuMemory } from './memory.js';
import { findTraps, type PictureTrapKind } from './traps.js';

export interface Finding {
  readonly kind:
    | PictureTrapKind
    | 'stalling-opcode'
    | 'address-out-of-range'
    | 'color-out-of-range'
    | 'undrawn-polygon'
    | 'overfull-frame';
  /** The line of the trace that brought it about. */
  readonly line: number;
  readonly message: string;
  readonly remedy: string;
}

export interface TraceReport {
  /** In the order of their lines. A trap that lasts for many frames is listed once. */
  readonly findings: readonly Finding[];
  /** How many more there were, beyond the first hundred of each kind. */
  readonly omitted: number;
}

type Problem = Omit<Finding, 'line'>;

const MAX_OF_A_KIND = 100;
const ACCESSES_PER_FRAME = Math.floor(BLANKING_MS / BUS_ACCESS_MS);
/** By opcode: what its address names, and how many of them there are. */
const MEMORIES: readonly (readonly [name: string, size: number])[] = [
  ['register', SPRITE_REGISTERS + 1],
  ['sprite pixel', SPRITE_MEMORY_SIZE],
  ['block', BLOCK_COUNT],
  ['polygon slot', FILLER_SLOT + 1],
];

/** Lists the traps that a trace falls into. The picture is judged only where it is shown: at the end of a frame. */
export function checkTrace(trace: Trace): TraceReport {
  const checker = new Checker(trace);
  let start = 0;
  for (const end of [...trace.frameEnds, trace.dataA.length]) {
    if (end > start) checker.checkFrame(start, end);
    start = end;
  }
  return { findings: checker.findings.sort((a, b) => a.line - b.line), omitted: checker.omitted };
}

class Checker {
  readonly findings: Finding[] = [];
  omitted = 0;
  private readonly counts = new Map<Finding['kind'], number>();
  private readonly memory = new GpuMemory();
  /** The line that last wrote each register and polygon slot. */
  private readonly registerLines: number[] = [];
  private readonly polygonLines: number[] = [];
  private showing = new Set<string>();

  constructor(private readonly trace: Trace) {}

  checkFrame(start: number, end: number): void {
    const { dataA, dataB, lines, frameEnds } = this.trace;
    for (let index = start; index < end; index++) {
      const problem = checkInstruction(dataA[index], dataB[index]);
      if (problem) this.report(lines[index], problem);
      this.memory.execute(dataA[index], dataB[index]);
      if (opcodeOf(dataA[index]) === Opcode.register)
        this.registerLines[addressOf(dataA[index])] = lines[index];
      if (opcodeOf(dataA[index]) === Opcode.polygon)
        this.polygonLines[addressOf(dataA[index])] = lines[index];
    }
    // A trace without `frame` lines does not claim to fit in one.
    if (frameEnds.length > 0) this.checkBudget(start, end);
    this.checkPicture();
  }

  private checkBudget(start: number, end: number): void {
    const { dataB, lines } = this.trace;
    let accesses = 0;
    for (let index = start + FIFO_DEPTH; index < end; index++) {
      accesses += ACCESSES_PER_PUSH + (dataB[index] === dataB[index - 1] ? 0 : 1);
      if (accesses <= ACCESSES_PER_FRAME) continue;
      this.report(lines[index], {
        kind: 'overfull-frame',
        message: `Too many instructions for one frame: it has ${end - start}, and at best the first ${index - start} fit in the blanking interval. The rest are late, or dropped if WRFULL is not checked.`,
        remedy: 'Send only what changed, or spread it over several frames.',
      });
      return;
    }
  }

  private checkPicture(): void {
    const showing = new Set<string>();
    for (const { kind, registers, polygons, message, remedy } of findTraps(this.memory)) {
      const key = `${kind} ${registers} ${polygons} ${kind === 'stray-row' ? message : ''}`;
      showing.add(key);
      if (this.showing.has(key)) continue;
      const line = Math.max(
        ...registers.map((register) => this.registerLines[register]),
        ...polygons.map((slot) => this.polygonLines[slot]),
      );
      this.report(line, { kind, message, remedy });
    }
    this.showing = showing;
  }

  private report(line: number, problem: Problem): void {
    const count = (this.counts.get(problem.kind) ?? 0) + 1;
    this.counts.set(problem.kind, count);
    if (count > MAX_OF_A_KIND) this.omitted++;
    else this.findings.push({ line, ...problem });
  }
}

function checkInstruction(dataA: number, dataB: number): Problem | undefined {
  const opcode = opcodeOf(dataA);
  if (stallsGpu(dataA)) {
    return {
      kind: 'stalling-opcode',
      message: `Opcode ${opcode} is unknown, and stalls the GPU until the blanking interval ends.`,
      remedy: 'Put 0, 1, 2 or 3 in the low four bits of DATA_A, and check that DATA_A comes first.',
    };
  }
  const [name, size] = MEMORIES[opcode];
  const address = addressOf(dataA);
  if (dataA >>> 4 >= size) {
    const effect = address < size ? `the GPU writes ${name} ${address} instead` : 'nothing is drawn';
    return {
      kind: 'address-out-of-range',
      message: `The address is out of range: there is no ${name} ${dataA >>> 4}, so ${effect}.`,
      remedy: `Keep it in 0..${size - (opcode === Opcode.polygon ? 2 : 1)}.`,
    };
  }
  if (isFiller(dataA) && decodePolygon(dataB).size > 0) {
    return {
      kind: 'undrawn-polygon',
      message: `Polygon slot ${FILLER_SLOT} is never drawn.`,
      remedy: `Use slots 0 to ${FILLER_SLOT - 1}.`,
    };
  }
  const holdsColor = opcode === Opcode.register ? address === 0 : opcode !== Opcode.polygon;
  if (!holdsColor || dataB <= MAX_COLOR) return undefined;
  const hint = opcode === Opcode.register ? ' Register 0 is the background: sprites use 1 to 31.' : '';
  return {
    kind: 'color-out-of-range',
    message: `The colour 0x${dataB.toString(16)} has more than 9 bits, so the GPU uses ${dataB & MAX_COLOR}.`,
    remedy: `Give red, green and blue three bits each.${hint}`,
  };
}
