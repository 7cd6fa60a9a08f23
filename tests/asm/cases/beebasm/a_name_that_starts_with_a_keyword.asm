ORG &2000
player = 1
iffy = 2
EQUB player, iffy  ; bytes: 01 02
