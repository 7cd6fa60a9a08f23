ORG &2000
A = 5
LDA A    ; bytes: A5 05
INC A    ; bytes: E6 05
ASL A    ; bytes: 0A
ASL A+1  ; bytes: 06 06
