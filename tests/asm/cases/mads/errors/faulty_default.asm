    org $2000
    .ifndef speed
speed = 3 )  ; error: unexpected ')'
    .endif
    nop
