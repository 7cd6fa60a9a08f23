ORG &2000
n = 300 : { LDA #n }  ; error: from 0 to 255, not 300
