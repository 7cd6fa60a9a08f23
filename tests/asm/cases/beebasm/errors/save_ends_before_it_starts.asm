ORG &2000
SAVE "F", 2, 1  ; error: the end must be from 2
