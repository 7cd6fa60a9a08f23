    opt h-
    org $2000
    mwa ($80),y $90,y  ; bytes: B1 80 99 90 00 C8 B1 80 99 90 00
