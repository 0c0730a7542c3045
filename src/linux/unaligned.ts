import { bytesOfWords, type Fault, LR, type Memory, PC, type Registers, SP } from '../cpu/index.js';
import { viewOf } from './user-memory.js';

/** An instruction that moves several registers. */
interface Transfer {
  /** In the order of their addresses. */
  readonly list: readonly number[];
  readonly base: number;
  /** What is added to the base register afterwards. */
  readonly step: number;
  readonly size: 2 | 4;
}

const bit = (word: number, position: number): boolean => ((word >> position) & 1) === 1;
const field = (word: number, position: number): number => (word >> position) & 15;
const listOf = (mask: number): number[] =>
  Array.from({ length: 16 }, (_, n) => n).filter((n) => bit(mask, n));

/**
 * The processor refuses LDM, STM, LDRD and STRD at an address that is not a multiple of 4, and Linux then does
 * their work itself. Returns false for any other instruction, which gets SIGBUS.
 */
export function completeUnalignedTransfer(
  memory: Memory,
  registers: Registers,
  { access, address }: Fault,
): boolean {
  const code = access !== 'execute' && (memory.peek(registers.pc, 4) ?? memory.peek(registers.pc, 2));
  const transfer = code && (registers.thumb ? decodeThumb(viewOf(code)) : decodeArm(viewOf(code), registers));
  if (!transfer) return false;
  const { list, base, step, size } = transfer;
  const loaded = access === 'read' ? memory.read(address, 4 * list.length) : undefined;
  const stored = access === 'write' && memory.write(address, bytesOfWords(list.map((n) => registers.get(n))));
  if (!loaded && !stored) return false;

  registers.set(base, registers.get(base) + step);
  registers.pc += size;
  registers.cpsr = withNextCondition(registers.cpsr);
  for (const [index, register] of loaded ? list.entries() : []) {
    const value = viewOf(loaded as Uint8Array).getUint32(4 * index, true);
    if (register === PC) registers.jump(value);
    else registers.set(register, value);
  }
  return true;
}

/** These fields are the same in ARM and in Thumb-2: bit 23 is "upwards", and bit 21 "write the base back". */
function multiple(word: number): Transfer {
  const list = listOf(word);
  const step = bit(word, 21) ? (bit(word, 23) ? 4 : -4) * list.length : 0;
  return { list, base: field(word, 16), step, size: 4 };
}

function double(word: number, second: number, offset: number): Transfer {
  const step = bit(word, 21) || !bit(word, 24) ? (bit(word, 23) ? offset : -offset) : 0;
  return { list: [field(word, 12), second], base: field(word, 16), step, size: 4 };
}

function decodeArm(code: DataView, registers: Registers): Transfer | undefined {
  const word = code.getInt32(0, true);
  if ((word & 0x0e000000) === 0x08000000) return multiple(word);
  if ((word & 0x0e1000d0) !== 0xd0) return undefined;
  const offset = bit(word, 22) ? (field(word, 8) << 4) | field(word, 0) : registers.get(field(word, 0));
  return double(word, field(word, 12) + 1, offset);
}

function decodeThumb(code: DataView): Transfer | undefined {
  const half = code.getUint16(0, true);
  if ((half & 0xf600) === 0xb400) {
    const isPop = bit(half, 11);
    const list = listOf((half & 0xff) | (Number(bit(half, 8)) << (isPop ? PC : LR)));
    return { list, base: SP, step: (isPop ? 4 : -4) * list.length, size: 2 };
  }
  if ((half & 0xf000) === 0xc000) {
    const list = listOf(half & 0xff);
    return { list, base: field(half, 8) & 7, step: 4 * list.length, size: 2 };
  }
  if ((half & 0xfe00) !== 0xe800) return undefined;
  const word = (half << 16) | code.getUint16(2, true);
  if (!bit(word, 22)) return multiple(word);
  // With neither of these bits, it is an exclusive access.
  return bit(word, 24) || bit(word, 21) ? double(word, field(word, 8), 4 * (word & 0xff)) : undefined;
}

/** Moves on by one instruction in an IT block. */
function withNextCondition(cpsr: number): number {
  const state = ((cpsr >> 25) & 3) | (((cpsr >> 10) & 63) << 2);
  const next = state & 7 ? (state & 0xe0) | ((state << 1) & 0x1f) : 0;
  return (cpsr & ~0x0600fc00) | ((next & 3) << 25) | ((next >> 2) << 10);
}
