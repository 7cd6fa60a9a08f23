.union u
    p .word
    .org 9
    q .byte
.endunion
.byte u::q  ; bytes: 09
