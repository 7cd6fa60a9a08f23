ORG &2000
FOR i,1,2 : FOR j,1,0,-0.5 : EQUB i*16+j*2 : NEXT
NEXT
; bytes: 12 11 10 22 21 20
