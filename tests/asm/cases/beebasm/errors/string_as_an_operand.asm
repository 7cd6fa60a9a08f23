ORG &2000
LDA #"a"  ; error: expected a number, not a string
