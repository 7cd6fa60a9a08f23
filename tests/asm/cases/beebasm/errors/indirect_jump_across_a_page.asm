ORG &2000
JMP (&10FF)  ; error: high byte from $1000
