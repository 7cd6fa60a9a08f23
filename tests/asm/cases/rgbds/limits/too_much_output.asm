FOR i, 9999
    SECTION "{i}", ROMX
    ds $4000, 1  ; error: 16 MiB
ENDR
