    opt h-
    org $2000
    :1-[last-$2000] nop
last  ; error: 'last' is still changing after 30 passes
