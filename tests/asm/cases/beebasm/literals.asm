ORG &2000
EQUB %1010_0101, $f, 1e2, .5*4, 1_0  ; bytes: A5 0F 64 02 0A
