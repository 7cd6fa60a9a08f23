SECTION "a", ROM0[0]
jr !!z, @  ; bytes: 28 FE
ret ! nc   ; bytes: D8
and ~$80   ; bytes: E6 7F
