ORG &2000
EQUW P%, *   ; bytes: 00 20 02 20
EQUB LO(P%)  ; bytes: 04
