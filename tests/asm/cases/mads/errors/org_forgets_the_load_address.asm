    opt h-
    org $2000
    org $80,$3000
    org *  ; error: forget the load address
