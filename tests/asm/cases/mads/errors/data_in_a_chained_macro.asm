    opt h-
    org $2000
    .macro m
        dta 1  ; error: dta is not supported in a macro that follows a ':' ; error: a skip must be followed by an instruction or data
    .endm
    sne:m
