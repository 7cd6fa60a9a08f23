SECTION "code", ROM0[0]
COUNT: EQU 1  ; error: write DEF name EQU 1
