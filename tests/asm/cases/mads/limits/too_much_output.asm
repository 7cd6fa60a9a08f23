    .rept 999
        org 0
        .sav $ff00  ; error: 16 MiB
    .endr
