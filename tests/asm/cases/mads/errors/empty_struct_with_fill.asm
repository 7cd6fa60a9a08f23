    opt h-
    org $2000
    .struct s
f .byte
    .ends
    opt f+
v s  ; error: an empty structure is not supported
