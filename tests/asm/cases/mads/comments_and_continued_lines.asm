    opt h-
    org $2000
    nop \ lda /* ; */ #';' // 1
* 2
    dta 1,\
    2
    end
    rts
; bytes: EA  A9 3B  01 02
