ORG &2000
.x NOP : { BNE x : NOP : .x }  ; bytes: EA D0 01 EA
