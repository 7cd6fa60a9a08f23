ORG &2000
NOP           ; bytes: EA
SKIP 1        ; bytes: 00
ALIGN 4       ; bytes: 00 00
NOP           ; bytes: EA
SKIPTO &2006  ; bytes: 00
NOP           ; bytes: EA
