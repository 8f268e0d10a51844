@ The common cases of `arithmetic.rs` and `compare.rs` for Armv6-M, on which compiled code takes
@ nearly twice the instructions, since it runs out of registers. Operands come in r0 and r1.

.macro routine name
    .global \name
    .type \name, %function
    .thumb_func
\name:
.endm

@ Rounds `bits` into r0 and returns. The carry flag holds the first bit that `bits` lacks, and the
@ zero flag says that no other follows.
.macro round_and_return bits
    bcs 8f
    .ifnc \bits, r0
    movs r0, \bits
    .endif
    bx lr
8:  beq 9f
    adds r0, \bits, #1
    bx lr
9:  adds r0, \bits, #1
    lsrs r0, #1
    lsls r0, #1
    bx lr
.endm

@ Turns the smaller term, shifted left by 8 in r2, into its significand shifted right by the gap in
@ r3. r1 gets the whole part, and r2 the bits that fell off.
.macro align_term
    ldr r1, =0x80000000
    orrs r2, r1
    lsrs r2, #8
    movs r1, r2
    lsrs r1, r3
    rors r2, r3
    eors r2, r1
.endm

.section .text.__aeabi_fadd, "ax", %progbits
.p2align 2
routine __aeabi_fsub
    ldr r2, =0x80000000
    eors r1, r2
routine __aeabi_fadd
    lsls r2, r0, #1
    lsls r3, r1, #1
    cmp r2, r3
    blo .Lsecond_is_larger
    lsrs r2, #24
    lsrs r3, #24
    subs r3, r2, r3
    cmp r3, #25
    bhi .Lreturn_first
    subs r2, #26
    cmp r2, #228
    bhs .Ladd_edge
    lsls r2, r1, #8
    eors r1, r0
    bmi .Lopposite_signs
.Lsame_signs:
    align_term
    adds r3, r0, r1
    eors r0, r3
    lsrs r1, r0, #23
    bne .Lcarry
.Lround_sum:
    lsls r2, #1
    round_and_return r3

.Lreturn_second:
    movs r0, r1
.Lreturn_first:
    bx lr

.Lsecond_is_larger:
    lsrs r2, #24
    lsrs r3, #24
    subs r2, r3, r2
    cmp r2, #25
    bhi .Lreturn_second
    subs r3, #26
    cmp r3, #228
    bhs .Ladd_in_rust
    movs r3, r2
    lsls r2, r0, #8
    eors r0, r1
    mov r0, r1
    bpl .Lsame_signs
.Lopposite_signs:
    align_term
    negs r2, r2
    mov r3, r0
    sbcs r3, r1
    eors r0, r3
    lsrs r1, r0, #23
    bne .Lborrow
    lsls r2, #1
    round_and_return r3

@ The exponent rose. r0 gets the old sign and exponent, and r3 the significand, which is halved.
.Lcarry:
    eors r0, r3
    lsrs r0, #23
    lsls r0, #23
    subs r3, r0
    ldr r1, =0x00800000
    adds r3, r1
    lsrs r2, #1
    lsls r1, r3, #31
    orrs r2, r1
    lsrs r3, #1
    adds r3, r0
    b .Lround_sum

@ The exponent fell. The significand in r3 is doubled, and r0 lowered, until its leading bit is back.
.Lborrow:
    eors r0, r3
    lsrs r0, #23
    subs r0, #1
    lsls r0, #23
    subs r3, r0
    adds r2, r2
    adcs r3, r3
    beq .Lcancelled_to_zero
    ldr r1, =0x00800000
    subs r0, r1
    cmp r3, r1
    blo 2f
    adds r3, r0
    b .Lround_sum
1:  lsls r3, #4
    lsls r2, r1, #2
    subs r0, r2
2:  lsrs r2, r3, #20
    beq 1b
    b 4f
3:  lsls r3, #1
    subs r0, r1
4:  cmp r3, r1
    blo 3b
    adds r0, r3
    bx lr
.Lcancelled_to_zero:
    movs r0, #0
    bx lr

.Ladd_edge:
    lsls r2, r0, #1
    bne .Ladd_in_rust
    ands r0, r1
    bx lr
.Ladd_in_rust:
    ldr r2, ={add}
    bx r2
.ltorg

@ With fractions f and g of 23 bits, the product's fraction is f + g + (fg >> 23). The low word of fg
@ is exact, and corrects the product of their top 16 bits, which falls short by less than 2^31.
.section .text.__aeabi_fmul, "ax", %progbits
.p2align 2
routine __aeabi_fmul
    @ Exponents of 64 to 191 and of 64 to 189 give a normal product. The first has unlike top bits.
    lsls r2, r0, #1
    adds r2, r2
    bvc .Lfirst_is_extreme
    lsrs r3, r1, #23
    uxtb r2, r3
    subs r2, #64
    cmp r2, #126
    bhs .Lsecond_is_extreme
    @ Signs and exponents are added together, and the carry from two signs falls off the top.
    lsrs r2, r0, #23
    adds r2, r3
    subs r2, #127
    lsls r2, #23
    mov ip, r2
    lsls r0, #9
    lsls r1, #9
    lsrs r2, r0, #9
    lsrs r3, r1, #9
    lsrs r0, #16
    lsrs r1, #16
    muls r0, r1
    adds r1, r2, r3
    muls r2, r3
    lsrs r0, #9
    lsls r3, r0, #23
    subs r3, r2, r3
    lsrs r3, #23
    adds r0, r3
    adds r0, r1
    lsrs r1, r0, #23
    bne .Ltwo_or_more
    add r0, ip
    lsls r2, #10
    round_and_return r0
.Ltwo_or_more:
    ldr r1, =0x00800000
    adds r1, r0
    lsrs r0, r1, #1
    add r0, ip
    lsrs r1, #1
    bcs 1f
    bx lr
1:  lsls r2, #9
    beq 2f
    adds r0, #1
    bx lr
2:  adds r0, #1
    lsrs r0, #1
    lsls r0, #1
    bx lr

.Lfirst_is_extreme:
    lsls r2, r0, #1
    bne .Lmultiply_in_rust
    lsls r2, r1, #1
    asrs r2, #24
    adds r2, #1
    bne .Lsigned_zero
.Lmultiply_in_rust:
    ldr r2, ={multiply}
    bx r2
.Lsecond_is_extreme:
    lsls r2, r1, #1
    bne .Lmultiply_in_rust
.Lsigned_zero:
    eors r0, r1
    lsrs r0, #31
    lsls r0, #31
    bx lr
.ltorg

@ Whether `a` is below `b`. For equal operands the answer is `if_equal`.
.macro comparison name, a, b, if_equal, if_above, if_below
.section .text.\name, "ax", %progbits
.p2align 2
routine \name
    movs r2, \a
    orrs r2, \b
    bmi 1f
    cmp \a, \b
    \if_above 3f
    ldr r2, =0x7F800000
    cmp \b, r2
    bhi 3f
    movs r0, #1
    bx lr
1:  cmp \a, \b
    .if \if_equal
    \if_below 4f
    .else
    \if_below 3f
    lsls r2, #1
    beq 3f
    .endif
    ldr r2, =0xFF800000
    cmp \a, r2
    bhi 3f
    lsls r2, #1
    lsls \b, #1
    cmp \b, r2
    bhi 3f
2:  movs r0, #1
    bx lr
    .if \if_equal
4:  lsls r2, #1
    beq 2b
    .endif
3:  movs r0, #0
    bx lr
.ltorg
.endm

comparison __aeabi_fcmplt, r0, r1, 0, bhs, bls
comparison __aeabi_fcmpgt, r1, r0, 0, bhs, bls
comparison __aeabi_fcmple, r0, r1, 1, bhi, blo
comparison __aeabi_fcmpge, r1, r0, 1, bhi, blo
