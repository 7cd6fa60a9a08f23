SECTION "a", ROM0[0]
ds 4
SECTION "b", ROM0[2]  ; error: overlaps 'a' of sections_overlap.asm:1
nop
