ORG &2000
FOR i,5,1 : EQUB i : NEXT
; bytes: 05
