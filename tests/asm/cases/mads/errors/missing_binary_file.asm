    opt h-
    org $2000
    ins 'missing.bin'  ; error: cannot read 'missing.bin'
