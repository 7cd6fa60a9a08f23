ORG &2000
EQUB (1  ; error: expected ')'
