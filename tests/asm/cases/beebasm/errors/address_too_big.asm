ORG &2000
LDA &10000  ; error: from 0 to $FFFF
