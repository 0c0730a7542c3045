import { bytesOfWords, PC, type Registers } from '../../cpu/index.js';
import { viewOf } from '../user-memory.js';
import { refuse } from './packets.js';

// gdb numbers the registers in the order of this description: r0 to r15, the CPSR, d0 to d31, and the FPSCR.
const [CPSR, FIRST_DOUBLE, FPSCR] = [16, 17, 49];

const numbered = (count: number, describe: (number: number) => string): string =>
  Array.from({ length: count }, (_, number) => describe(number)).join('');

export const TARGET_DESCRIPTION = `<target version="1.0">
<architecture>arm</architecture><osabi>GNU/Linux</osabi>
<feature name="org.gnu.gdb.arm.core">
${numbered(13, (number) => `<reg name="r${number}" bitsize="32" type="uint32"/>`)}
<reg name="sp" bitsize="32" type="data_ptr"/><reg name="lr" bitsize="32"/>
<reg name="pc" bitsize="32" type="code_ptr"/><reg name="cpsr" bitsize="32"/>
</feature>
<feature name="org.gnu.gdb.arm.vfp">
${numbered(32, (number) => `<reg name="d${number}" bitsize="64" type="ieee_double"/>`)}
<reg name="fpscr" bitsize="32" type="int" group="float"/>
</feature>
</target>`;

/** All of them, one after the other. */
export function readRegisters(registers: Registers): Uint8Array {
  const core = Array.from({ length: PC + 1 }, (_, number) => registers.get(number));
  return Uint8Array.from([
    ...bytesOfWords([...core, registers.cpsr]),
    ...registers.getFloatBytes(),
    ...bytesOfWords([registers.fpscr]),
  ]);
}

export function writeRegisters(registers: Registers, bytes: Uint8Array): void {
  if (bytes.length !== offsetOf(FPSCR + 1)) refuse();
  const word = (number: number): number => viewOf(bytes).getUint32(offsetOf(number), true);
  for (let number = 0; number <= PC; number++) registers.set(number, word(number));
  registers.cpsr = word(CPSR);
  registers.setFloatBytes(bytes.subarray(offsetOf(FIRST_DOUBLE), offsetOf(FPSCR)));
  registers.fpscr = word(FPSCR);
}

/** One register's part of the result of `readRegisters`. */
export function bytesOfRegister(all: Uint8Array, number: number): Uint8Array {
  return number <= FPSCR ? all.subarray(offsetOf(number), offsetOf(number + 1)) : refuse();
}

function offsetOf(number: number): number {
  const doublesBefore = Math.max(0, Math.min(number, FPSCR) - FIRST_DOUBLE);
  return 4 * (number + doublesBefore);
}
