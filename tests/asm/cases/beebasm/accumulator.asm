ORG &2000
ASL A  ; bytes: 0A
ror a  ; bytes: 6A
