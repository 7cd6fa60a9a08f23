ORG &2000
LDA from_it
INCLUDE hardware  ; error: hardware
LDA also_from_it
