ORG &2000
LDA #-1  ; error: from 0 to 255, not -1
