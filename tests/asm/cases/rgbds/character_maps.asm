SECTION "code", ROM0[0]
CHARMAP "<", 1
CHARMAP "<END>", 2, 3
CHARMAP 'é', 4
db "<<END>éz", 'é'   ; bytes: 01 02 03 04 7A 04
PUSHC
NEWCHARMAP other
db "<"               ; bytes: 3C
POPC
db CHARLEN("<END>")  ; bytes: 01
