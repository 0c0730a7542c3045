/** Chooses the table for an encoding, and makes an `Instruction` from its row. */
import { UNDEFINED, UNPREDICTABLE } from '../meaning/effects.js';
import { ALWAYS, conditional } from '../meaning/flags.js';
import { Instruction } from '../meaning/instruction.js';
import { ARM_ROWS, ARM_UNCONDITIONAL_ROWS } from './arm.js';
import { COPROCESSOR_ROWS } from './coprocessors.js';
import { NEON_COPROCESSOR_ROWS, NEON_ROWS } from './neon.js';
import { type Row, Table } from './table.js';
import { THUMB16_ROWS } from './thumb16.js';
import { THUMB32_ROWS } from './thumb32.js';

const ARM = new Table(ARM_ROWS, 20);
const ARM_UNCONDITIONAL = new Table([...ARM_UNCONDITIONAL_ROWS, ...NEON_ROWS], 20);
const COPROCESSOR = new Table([...COPROCESSOR_ROWS, ...NEON_COPROCESSOR_ROWS], 20);
const THUMB16 = new Table(THUMB16_ROWS, 8);
const THUMB32 = new Table(THUMB32_ROWS, 21);

/** Whether a halfword is the first of a 32-bit Thumb instruction. */
export function startsThumb32(halfword: number): boolean {
  return halfword >= 0xe800;
}

export function findArmRow(encoding: number): Row | undefined {
  if (encoding >>> 28 === 0b1111) return ARM_UNCONDITIONAL.find(encoding);
  return ARM.find(encoding) ?? COPROCESSOR.find(encoding);
}

/** A 32-bit encoding has its first halfword on top. */
export function findThumbRow(encoding: number): Row | undefined {
  if (encoding >>> 16 === 0) return THUMB16.find(encoding);
  const found = THUMB32.find(encoding);
  if (found) return found;
  // NEON differs from ARM's encoding only in the top byte.
  const [top, rest] = [encoding >>> 24, encoding & 0xffffff];
  if (top === 0xef || top === 0xff) return findArmRow(((top === 0xef ? 0xf2 : 0xf3) << 24) | rest);
  if (top === 0xf9 && !(rest & (1 << 20))) return findArmRow((0xf4 << 24) | rest);
  return top >> 4 === ALWAYS ? COPROCESSOR.find(encoding) : undefined;
}

export function decodeArm(encoding: number): Instruction {
  return instructionOf(findArmRow(encoding), encoding, 4, encoding >>> 28, false);
}

/** In an IT block, the top four bits of `itState` are the condition. */
export function decodeThumb(encoding: number, itState: number): Instruction {
  const row = findThumbRow(encoding);
  const condition = itState === 0 || row?.name === 'bkpt' ? ALWAYS : itState >> 4;
  const size = encoding >>> 16 === 0 ? 2 : 4;
  const instruction = instructionOf(row, encoding, size, condition, itState !== 0);
  // Only the last instruction of an IT block may branch.
  if (instruction.branches && (itState & 7) !== 0) instruction.trap = UNPREDICTABLE;
  return instruction;
}

/** The lowest bit of the location chooses Thumb. */
export function decodeAt(encoding: number, location: number, itState: number): Instruction {
  return location & 1 ? decodeThumb(encoding, itState) : decodeArm(encoding);
}

const MOST_SHARED = 100_000;
const shared = new Map<number, Instruction>();

/** `decodeAt` for a result that is kept. All the places that have one encoding get the same object. */
export function decodeShared(encoding: number, location: number, itState: number): Instruction {
  const key = (encoding >>> 0) + 2 ** 32 * (2 * itState + (location & 1));
  const known = shared.get(key);
  if (known) return known;
  if (shared.size >= MOST_SHARED) shared.clear();
  const instruction = decodeAt(encoding, location, itState);
  shared.set(key, instruction);
  return instruction;
}

/** The IT state of the next instruction: ITAdvance. */
export function itStateAfter(instruction: Instruction, itState: number): number {
  if (instruction.itState !== 0) return instruction.itState;
  return (itState & 7) === 0 ? 0 : (itState & 0xe0) | ((itState << 1) & 0x1f);
}

function instructionOf(
  row: Row | undefined,
  encoding: number,
  size: number,
  condition: number,
  inItBlock: boolean,
): Instruction {
  const meaning = row ? row.meaningOf(encoding, inItBlock) : UNDEFINED;
  return new Instruction(row?.name, encoding >>> 0, size, [conditional(condition), meaning]);
}
