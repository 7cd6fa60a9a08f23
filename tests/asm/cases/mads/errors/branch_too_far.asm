    opt h-
    org $2000
    bne far  ; error: out of range by 3 bytes
    :130 nop
far
