import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { assemble, canAssemble } from '../../../test/cpu/assembler.js';
import { Cpu, Memory, Registers } from '../../cpu/index.js';
import { provePreservation } from './preservation.js';

const CODE = 0x8000;
const LIBRARY = 0x8800;
const STACK = 0x20000;
const CALLER = 0x4000;

function load(code) {
  const memory = new Memory(1 << 16);
  memory.map(CODE, 0x1000, 5);
  memory.map(STACK, 0x1000, 3);
  memory.poke(CODE, code);
  return memory;
}

const isProved = (memory, start = CODE) =>
  provePreservation(memory, start, (address) => address >= LIBRARY) !== undefined;

describe.skipIf(!canAssemble)('the proof that a function keeps its registers', () => {
  it.each([
    '1: ldr r3, [r0]; cmp r3, #0; bne 1b; str r1, [r0, #4]; bx lr',
    'push {r4-r7, lr}; mov r4, #0; 1: add r4, #1; cmp r4, r0; bne 1b; mov r7, #5; svc #0; pop {r4-r7, pc}',
    'sub sp, #8; str r4, [sp]; str r5, [sp, #4]; ldr r4, [sp, #8]; mov r5, r4; ldm sp, {r4, r5}; add sp, #8; mov pc, lr',
    'push {r4, lr}; cmp r0, #0; popeq {r4, pc}; mov r4, r0; pop {r4, lr}; bx lr',
    'push {r4, lr}; bl 1f; bl 1f; pop {r4, pc}; 1: push {lr}; mov r4, #1; pop {pc}',
    'push {r4, lr}; bl . + 0x7fc; pop {r4, pc}',
    'mov r12, r4; mov r4, #1; mov r4, r12; bx lr',
    '.thumb; push {r4, lr}; cmp r0, #0; ite eq; moveq r4, #1; movne r4, #2; pop {r4, pc}',
  ])('holds for %s', (source) =>
    expect(isProved(load(assemble(source)), CODE + Number(source.startsWith('.thumb')))).toBe(true),
  );

  it.each([
    ['a change on one path that joins another', 'cmp r0, #0; beq 1f; mov r5, #1; 1: bx lr'],
    ['a change of one bit', 'orr r4, r4, #1; bx lr'],
    ['a return before the pop', 'push {r4}; cmp r0, #0; bxeq lr; pop {r4}; bx lr'],
    ['a push in a loop', '1: push {r0}; subs r0, #1; bne 1b; pop {r0}; bx lr'],
    ['pops in the wrong order', 'push {r4}; push {r5}; pop {r4}; pop {r5}; bx lr'],
    ['a store over a saved register', 'push {r4}; str r0, [sp]; pop {r4}; bx lr'],
    ['the same with a byte', 'push {r4}; strb r0, [sp, #1]; pop {r4}; bx lr'],
    ['the same with an index', 'push {r4}; str r0, [sp, r1]; pop {r4}; bx lr'],
    ['the same through a pointer', 'push {r4}; add r1, sp, r2; str r0, [r1]; pop {r4}; bx lr'],
    ['a copy below sp, which a signal can overwrite', 'str r4, [sp, #-4]; ldr r4, [sp, #-4]; bx lr'],
    ['a copy in a register that a call changes', 'push {lr}; mov r3, r4; bl . + 0x7f8; mov r4, r3; pop {pc}'],
    ['a copy in the result of a system call', 'mov r0, r4; svc #0; mov r4, r0; bx lr'],
    ['a helper that changes one', 'push {lr}; bl 1f; pop {pc}; 1: mov r9, #1; bx lr'],
    ['a call through a pointer', 'push {lr}; blx r0; pop {pc}'],
  ])('fails for %s', (_, source) => expect(isProved(load(assemble(source)))).toBe(false));

  it('holds only for random functions that do keep them when they run', () => {
    const steps = [
      ...['push {r4, r5}', 'pop {r4, r5}', 'push {r0}', 'pop {r0}', 'pop {r4}', 'push {r4}', 'popne {r4}'],
      ...['mov r4, r0', 'mov r0, r4', 'moveq r5, r1', 'add r4, #1', 'sub r4, #1', 'add sp, #4', 'sub sp, #4'],
      ...['str r1, [sp]', 'str r4, [sp]', 'ldr r4, [sp]', 'strh r1, [sp, #4]', 'mov r2, sp', 'str r0, [r2]'],
      ...['tst r1, #1', 'tst r1, #2', 'beq . + 8', 'bne . + 12', 'bxeq lr'],
    ];
    const code = assemble([...steps, 'bx lr'].join(';'));
    const wordOf = (index) => [...code.subarray(4 * index, 4 * index + 4)];
    let proved = 0;
    const holds = (indexes) => {
      const memory = load(Uint8Array.from([...indexes, ...Array(3).fill(steps.length)].flatMap(wordOf)));
      if (!isProved(memory)) return;
      proved++;
      const cpu = new Cpu(memory, { translate: 'nothing' });
      for (let r1 = 0; r1 < 4; r1++) {
        const thread = new Registers();
        const before = [1000, r1, STACK, 3, 4444, 5555, 6, 7, 8, 9, 10, 11, 12, STACK + 0x800, CALLER];
        for (const [register, value] of before.entries()) thread.set(register, value);
        thread.jump(CODE);
        cpu.run(thread, 1000);
        expect([4, 5, 13, 15].map((register) => thread.get(register))).toEqual([
          4444,
          5555,
          STACK + 0x800,
          CALLER,
        ]);
      }
    };
    const body = fc.array(fc.nat(steps.length - 1), { maxLength: 5 });
    const saved = body.map((indexes) => [0, ...indexes, 1]);
    fc.assert(fc.property(fc.oneof(body, saved), holds), { seed: 1, numRuns: 600 });
    expect(proved).toBeGreaterThan(100);
  });
});
