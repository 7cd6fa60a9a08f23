    opt h-
    org $2000
    icl 'file_includes_itself.asm'  ; error: nested more than 256
