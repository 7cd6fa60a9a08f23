.repeat 99
    .res 9000000  ; error: 16 MiB
.endrep
