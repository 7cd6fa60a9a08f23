ORG &2000
LDA #LO(later)  ; bytes: A9 04
LDX #HI(later)  ; bytes: A2 20
.later
