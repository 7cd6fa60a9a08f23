SECTION "code", ROM0[0]
DEF r EQUS "hl"
DEF two EQUS "nop\ndi"
inc r      ; bytes: 23
two        ; bytes: 00 F3
PURGE r
db DEF(r)  ; bytes: 00
