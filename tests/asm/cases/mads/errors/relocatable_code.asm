    opt h-
    org $2000
    .reloc  ; error: '.reloc' is not supported
