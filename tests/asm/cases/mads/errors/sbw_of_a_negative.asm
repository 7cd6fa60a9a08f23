    opt h-
    org $2000
    sbw $80 #-300  ; error: would drop the high byte
