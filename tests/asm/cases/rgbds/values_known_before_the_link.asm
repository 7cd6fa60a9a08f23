SECTION "state", WRAM0
ds 3
SECTION "empty", WRAM0
SECTION "table", WRAM0, ALIGN[4]
ds 5
Entry:
SECTION "fixed", WRAM0[$C800]
Fixed:
SECTION "code", ROM0
IF SIZEOF("state") < 256
db SIZEOF("state")  ; bytes: 03
ENDC
LOAD "copy", HRAM
db ISCONST(SIZEOF("copy")), ISCONST(SIZEOF("code"))  ; bytes: 00 00
ENDL
ds SIZEOF("copy"), 7  ; bytes: 07 07
PUSHS
SECTION FRAGMENT "parts", WRAM0
SECTION UNION "shared", WRAM0
SECTION "last", WRAM0
DEF OF_PUSHED EQU ISCONST(SIZEOF("code"))
POPS
db OF_PUSHED, ISCONST(SIZEOF("last"))                    ; bytes: 00 01
db ISCONST(SIZEOF("parts")), ISCONST(SIZEOF("shared"))   ; bytes: 00 00
db ISCONST(SIZEOF("below"))                              ; bytes: 00
db ISCONST(!Entry), !Entry, ISCONST(!Below)              ; bytes: 01 00 00
db ISCONST(Entry & SIZEOF("state")), Entry & SIZEOF("state")  ; bytes: 01 01
db ISCONST(Below & SIZEOF("empty"))                      ; bytes: 01
db ISCONST(Entry & $1000F), ISCONST(Entry & $1F)         ; bytes: 01 00
db ISCONST(STARTOF("fixed")), ISCONST(STARTOF("state"))  ; bytes: 01 00
db ISCONST(BANK("state")), ISCONST(Entry & HIGH(Fixed) >> 4)  ; bytes: 01 01
SECTION "below", WRAM0
Below:
