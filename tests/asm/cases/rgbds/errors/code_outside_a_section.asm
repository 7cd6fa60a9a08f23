nop  ; error: need a SECTION
nop
