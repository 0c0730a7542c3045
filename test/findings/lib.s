        .syntax unified
        .arm
        .global send, forgets_r5, forgets_sp, has_no_type, helps_itself, trusts_helper, shares_an_end, the_end

        .type   send, %function
send:   ldr     r3, [r0, #0xb0]
        cmp     r3, #0
        bne     send
        str     r1, [r0, #0x80]
        str     r2, [r0, #0x70]
        mov     r3, #1
        str     r3, [r0, #0xc0]
        mov     r3, #0
        str     r3, [r0, #0xc0]
        bx      lr

        .type   forgets_r5, %function
forgets_r5:
        push    {r4, lr}
        mov     r4, r0
        add     r5, r4, #1              @ changes-r5.c
        mov     r0, r5
        pop     {r4, pc}

        .type   forgets_sp, %function
forgets_sp:
        add     r0, r0, #1
        push    {r0, r1}                @ changes-sp.c
        bx      lr

has_no_type:
        add     r0, r0, #1              @ no-type.c
        bx      lr

@ Correct: the helper changes r4, which its caller has saved.
        .type   helps_itself, %function
helps_itself:
        push    {r4, lr}
        mov     r4, #0
again:  bl      helper
        subs    r0, r0, #1
        bne     again
        mov     r0, r4
        pop     {r4, pc}
helper: add     r4, r4, r0              @ changes-in-helper.c
        bx      lr

        .type   trusts_helper, %function
trusts_helper:
        push    {r0, lr}
        bl      helps_itself
        bl      helper
        pop     {r0, pc}

@ Correct: it jumps to code that is no function by itself.
        .type   shares_an_end, %function
shares_an_end:
        push    {r4, lr}
        mov     r4, r0
inside: b       the_end
        .type   the_end, %function
the_end:
        mov     r0, r4
        pop     {r4, pc}

        .section .note.GNU-stack, "", %progbits
