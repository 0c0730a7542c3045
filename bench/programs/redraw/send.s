        .arm
        .global send
        .type   send, %function
send:   push    {r4, lr}
        ldr     r4, =bridge
        ldr     r4, [r4]
1:      ldr     r2, [r4, #0xb0]         @ WRFULL
        cmp     r2, #0
        bne     1b
        str     r0, [r4, #0x80]         @ DATA_A
        str     r1, [r4, #0x70]         @ DATA_B
        mov     r3, #1
        str     r3, [r4, #0xc0]         @ WRREG
        str     r2, [r4, #0xc0]
        pop     {r4, pc}

        .section .note.GNU-stack, "", %progbits
