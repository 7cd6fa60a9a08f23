nop  rts  ; error: unexpected character U+001A
