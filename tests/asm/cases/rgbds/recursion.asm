SECTION "code", ROM0[0]
MACRO m
    IF \1
        db \1
        m \1-1
    ENDC
ENDM
m 3  ; bytes: 03 02 01
