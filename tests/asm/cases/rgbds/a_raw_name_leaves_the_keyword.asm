SECTION "a", ROM0[0]
MACRO #PRINT
    db \1
ENDM
MACRO #nop
    db 7
ENDM
    #PRINT 1    ; bytes: 01
    PRINT 2
    #nop        ; bytes: 07
    nop         ; bytes: 00
