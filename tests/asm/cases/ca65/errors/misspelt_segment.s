.segment "COED"
nop  ; error: did you mean 'CODE'?
