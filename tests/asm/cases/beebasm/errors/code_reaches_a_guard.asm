ORG &2000
GUARD &2001
LDA #1  ; error: runs into the guard at $2001
NOP
NOP
