    org $2000
    lda from_it
    .include 'empty.inc'  ; error: it is ATasm's
    lda also_from_it
