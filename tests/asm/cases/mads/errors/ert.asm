    opt h-
    org $2000
    ert *>0, 'at ', *  ; error: at $2000
