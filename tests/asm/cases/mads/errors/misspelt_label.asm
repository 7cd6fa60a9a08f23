    opt h-
    org $2000
    nop
start jmp strat  ; error: 'strat' is not defined; did you mean 'start'?
