    opt h-
    org $2000
    .proc p  ; error: this .proc is never closed
    .endl    ; error: this .endl has no .local
