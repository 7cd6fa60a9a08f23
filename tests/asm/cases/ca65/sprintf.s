.byte .sprintf("%2s%x%#o%04.2d", "a", -1, 8, 1)  ; bytes: 61 20 2D 31 30 31 30 20 20 30 31
