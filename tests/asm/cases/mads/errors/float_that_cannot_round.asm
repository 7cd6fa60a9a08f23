    opt h-
    org $2000
    .fl 99.99999999999  ; error: cannot round
