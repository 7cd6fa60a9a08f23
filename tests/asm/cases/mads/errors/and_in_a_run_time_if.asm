    opt h-
    org $2000
    #if .byte 1 .and .byte 2  ; error: '.and' is not supported
    #end
