SECTION "code", ROM0[0]
: nop     ; bytes: 00
: jr :--  ; bytes: 18 FD
jr :-     ; bytes: 18 FC
jr :+     ; bytes: 18 01
nop       ; bytes: 00
:
