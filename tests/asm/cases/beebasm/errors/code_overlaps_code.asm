ORG &2000
NOP
NOP
ORG &2000
RTS  ; error: $2000 has already been assembled, by code_overlaps_code.asm:2
RTS
