SECTION "code", ROM0[0]
MACRO m
    REPT _NARG
        db \1 * 2
        SHIFT
    ENDR
ENDM
m 1, \
2+1
; bytes: 02 04
