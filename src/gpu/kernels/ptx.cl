/* Matching bytes across a warp, for both of NVIDIA's compilers. It is most of a sort's arithmetic,
 * and takes twice the instructions if written in C. */

/* Inverts by multiplying, on a unit that is otherwise idle; so the -1 must not be a constant. */
INLINE u32 lanes_alike_in_bit(u32 word, u32 bit) {
    u32 lanes = word & bit, lower, rest;
    asm("mov.u32 %0, %%lanemask_lt; mov.u32 %1, %%lanemask_ge;" : "=r"(lower), "=r"(rest));
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %0, 0; vote.sync.ballot.b32 %0, set, -1;"
                 "@!set mad.lo.s32 %0, %0, %1, %1; }"
                 : "+r"(lanes)
                 : "r"(lower | rest));
    return lanes;
}

/* The lanes whose byte is the same as this lane's. */
INLINE u32 lanes_alike(u32 byte) {
    /* Seeing all eight bits in one word, the assembler can run out of predicates and give up. */
    u32 halves[2] = {byte, byte >> 4}, lanes = ~0U;
    asm("" : "+r"(halves[1]));
    UNROLLED
    for (int bit = 0; bit < 8; bit += 2) {
        u32 even = lanes_alike_in_bit(halves[bit / 4], 1 << bit % 4);
        u32 odd = lanes_alike_in_bit(halves[bit / 4], 2 << bit % 4);
        asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(lanes) : "r"(even), "r"(odd));
    }
    return lanes;
}

/* A bit for each lane in which `truth` holds. */
INLINE u32 lanes_where(bool truth) {
    u32 lanes = truth;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %0, 0; vote.sync.ballot.b32 %0, set, -1; }"
                 : "+r"(lanes));
    return lanes;
}
