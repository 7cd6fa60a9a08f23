ORG &2000
P% = &900  ; error: use ORG
