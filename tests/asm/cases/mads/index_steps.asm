    opt h-
    org $2000
    lda $80,x+    ; bytes: B5 80 E8
    sta ($80),y-  ; bytes: 91 80 88
    lda $80,x+2   ; bytes: B5 82
