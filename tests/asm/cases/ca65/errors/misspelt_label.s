start: jmp strat  ; error: 'strat' is not defined; did you mean 'start'?
