ORG &2000
LDA from_it
INCLUDE hardware  ; error: put it in quotes
LDA also_from_it
