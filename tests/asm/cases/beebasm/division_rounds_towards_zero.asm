ORG &2000
EQUB -7 DIV 2, -7 MOD 2, 7 % 4, 7/2, INT(-1.5)  ; bytes: FD FF 03 03 FF
