ORG &2000
.back BNE back  ; bytes: D0 FE
BEQ on          ; bytes: F0 01
NOP             ; bytes: EA
.on
