ORG &2000
.back SKIP 127
BNE back  ; error: branch out of range by 1 byte: the target is 129 back
