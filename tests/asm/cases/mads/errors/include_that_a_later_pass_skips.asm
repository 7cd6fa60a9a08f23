    org $2000
    .ifndef mark
mark
    icl 'absent.asm'
    .endif
    dta nowhere  ; error: 'nowhere' is not defined
