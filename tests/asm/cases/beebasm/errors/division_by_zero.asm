ORG &2000
EQUB 1/0  ; error: division by zero
