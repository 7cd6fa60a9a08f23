ORG &2000
BNE on  ; error: branch out of range by 3 bytes
SKIP 130
.on
