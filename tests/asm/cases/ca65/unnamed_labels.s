: bne :+   ; bytes: D0 00
: bra :--  ; bytes: 80 FC
