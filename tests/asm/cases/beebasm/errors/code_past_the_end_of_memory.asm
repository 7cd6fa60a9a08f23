ORG &2000
ORG &FFFF
LDA &1234  ; error: runs past $FFFF
