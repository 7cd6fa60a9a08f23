    opt h-
    org $2000
    nop                          ; bytes: EA
here #if .byte 1 = #>[here&$ff]  ; bytes: A5 01 C9 00 D0 01
        nop                      ; bytes: EA
    #end
