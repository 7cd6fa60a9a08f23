.struct s
    m .struct
        q .word 3
    .endstruct
.endstruct
.byte .sizeof(s::m)  ; bytes: 06
