    opt h-
    org $2000
    .proc p(.byte n)  ; error: software stack
    .endp
