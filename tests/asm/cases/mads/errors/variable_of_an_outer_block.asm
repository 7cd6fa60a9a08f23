    opt h-
    org $2000
    ?n = 1
    .proc p
        ?n++  ; error: this block has its own '?n'
    .endp
