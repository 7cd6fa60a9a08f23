    opt h-
    org $2000
    .struct s
        a s  ; error: 's' cannot contain itself
        b s  ; error: 's' cannot contain itself
    .ends
