.if 1  ; error: has no .endif
