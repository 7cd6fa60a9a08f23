SECTION "code", ROM0[0]
FOR i, 2
    FOR j, 5, 0, -3
        db i*16+j
    ENDR
ENDR
db i
; bytes: 05 02 15 12 02
