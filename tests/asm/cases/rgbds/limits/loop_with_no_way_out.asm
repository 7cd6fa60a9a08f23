REPT 1 << 30  ; error: 100,000 passes
    IF 0
        BREAK
    ENDC
ENDR
