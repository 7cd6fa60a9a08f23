.struct s
    p .byte
    .struct t
        q .word
        r .byte
    .endstruct
.endstruct
.byte s::t::r, .sizeof(s)  ; bytes: 02 04
