import { bytesOfWords, type Memory, PAGE_SIZE, Protection } from '../../cpu/index.js';

const PAGE = 0xffff0000;

/** Where a signal handler returns to, if the program gave no code of its own for that. */
export const SIGNAL_RETURN = { plain: PAGE + 0x500, withInfo: PAGE + 0x508 } as const;

const DMB = 0xf57ff05b;
const BX_LR = 0xe12fff1e;

/** The routines that ARM Linux puts at fixed addresses in every process, by their offset in the page. */
// biome-ignore format: a listing
const ROUTINES: readonly (readonly [offset: number, ...code: number[]])[] = [
  [0x500,
    0xe3a07077, // mov r7, #119 (sigreturn)
    0xef000000, // svc 0
    0xe3a070ad, // mov r7, #173 (rt_sigreturn)
    0xef000000, // svc 0
  ],
  // cmpxchg64(old, new, target), with three pointers. It returns 0 and sets C if it stored.
  [0xf60,
    0xe92d00f0, // push {r4-r7}
    0xe1c040d0, // ldrd r4, r5, [r0]
    0xe1c160d0, // ldrd r6, r7, [r1]
    0xe1b20f9f, // 1: ldrexd r0, r1, [r2]
    0xe0303004, // eors r3, r0, r4
    0x00313005, // eorseq r3, r1, r5
    0x01a23f96, // strexdeq r3, r6, r7, [r2]
    0x03330001, // teqeq r3, #1
    0x0afffff9, // beq 1b
    0xe2730000, // rsbs r0, r3, #0
    0xe8bd00f0, // pop {r4-r7}
    BX_LR,
  ],
  // memory_barrier()
  [0xfa0, DMB, BX_LR],
  // cmpxchg(old, new, target). It returns 0 and sets C if it stored.
  [0xfc0,
    0xe1923f9f, // 1: ldrex r3, [r2]
    0xe0533000, // subs r3, r3, r0
    0x01823f91, // strexeq r3, r1, [r2]
    0x03330001, // teqeq r3, #1
    0x0afffffa, // beq 1b
    0xe2730000, // rsbs r0, r3, #0
    BX_LR,
  ],
  // get_tls()
  [0xfe0,
    0xee1d0f70, // mrc p15, 0, r0, c13, c0, 3
    BX_LR,
  ],
  // The version of the helpers.
  [0xffc, 5],
];

export function mapUserHelpers(memory: Memory): void {
  memory.map(PAGE, PAGE_SIZE, Protection.read | Protection.execute);
  for (const [offset, ...code] of ROUTINES) memory.poke(PAGE + offset, bytesOfWords(code));
}
