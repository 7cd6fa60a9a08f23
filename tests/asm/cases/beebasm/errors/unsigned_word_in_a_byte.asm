ORG &2000
EQUB &FFFFFFFF  ; error: 4294967295 does not fit in a byte
