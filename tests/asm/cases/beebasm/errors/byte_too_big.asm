ORG &2000
EQUB 256  ; error: 256 does not fit in a byte
