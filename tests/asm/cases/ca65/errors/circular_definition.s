p = q    ; error: in terms of itself
q = p    ; error: in terms of itself
.byte p  ; error: 'p' is defined in terms of itself
