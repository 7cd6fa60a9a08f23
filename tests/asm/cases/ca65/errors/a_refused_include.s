    lda from_it
    .include hardware  ; error: string
    lda also_from_it
