ORG &2000
EQUB MID$("a", 1)  ; error: MID$ takes 3 arguments
