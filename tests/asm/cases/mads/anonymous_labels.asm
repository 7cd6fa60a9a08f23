    opt h-
    org $2000
    nop     ; bytes: EA
@ dex       ; bytes: CA
    bne @-  ; bytes: D0 FD
    beq @+  ; bytes: F0 00
@ rts       ; bytes: 60
