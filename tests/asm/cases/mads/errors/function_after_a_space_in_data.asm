    opt h-
    org $2000
    .by 1 .lo(2)  ; error: '.' is not supported at the start
