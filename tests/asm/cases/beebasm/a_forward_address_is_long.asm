ORG &2000
LDA later  ; bytes: AD 03 20
.later
