ORG &2000
EQUB -1, 'A'    ; bytes: FF 41
EQUW &1234, -2  ; bytes: 34 12 FE FF
EQUD &89ABCDEF  ; bytes: EF CD AB 89
