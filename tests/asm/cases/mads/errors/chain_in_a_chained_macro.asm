    opt h-
    org $2000
    .macro m
        scc:inx  ; error: a chain is not supported ; error: a skip must be followed by an instruction or data
    .endm
    sne:m
