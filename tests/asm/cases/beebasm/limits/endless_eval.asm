ORG &2000
e$ = "EVAL(e$)"
EQUB EVAL(e$)  ; error: calls EVAL within itself
