REPT 1000
    REPT 1000
        REPT 1000  ; error: 500,000 times
        ENDR
    ENDR
ENDR
