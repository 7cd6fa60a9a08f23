.byte 4 << -1, 4 >> -1  ; bytes: 00 00
