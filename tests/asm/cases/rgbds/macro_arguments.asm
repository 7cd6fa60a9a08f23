SECTION "code", ROM0[0]
MACRO m
    db \2, \1, _NARG, \<-1>
ENDM
m STRCMP("a", "a"), ","  ; bytes: 2C 00 02 2C
Here: m 1\,2, 3          ; bytes: 03 01 02 02 03
