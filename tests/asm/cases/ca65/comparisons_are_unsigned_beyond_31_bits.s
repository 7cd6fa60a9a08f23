here: .byte $ffffffff <= here, $ffffffff <= 0  ; bytes: 01 00
