    opt h-
    org $2000
    .if 1  ; error: this .if is never closed
