n = 1
.proc p
    .res n  ; error: write ::n
.endproc
