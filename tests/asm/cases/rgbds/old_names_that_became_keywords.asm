; differs: RGBDS 1.0 needs a # before each of these names
SECTION "a", ROM0[0]
PRINT: MACRO
    db \1
ENDM
load: MACRO
    ld a, \1
ENDM
Align EQU 3
    PRINT "A"         ; bytes: 41
Assert::
    load Align        ; bytes: 3E 03
For: PRINT 2          ; bytes: 02
    PRINTT "text"
    db Assert, For    ; bytes: 01 03
