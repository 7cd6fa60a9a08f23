ORG &2000
EQUB SINE(1)  ; error: there is no function SINE; did you mean 'SIN'?
