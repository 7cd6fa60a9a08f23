SECTION "code", ROM0[0]
FOR i, 9
    IF i == 2
        BREAK
    ENDC
    db i
ENDR
; bytes: 00 01
