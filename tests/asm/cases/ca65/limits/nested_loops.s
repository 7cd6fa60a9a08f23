.repeat 1000
    .repeat 1000
        .repeat 1000  ; error: 500,000 times
        .endrep
    .endrep
.endrep
