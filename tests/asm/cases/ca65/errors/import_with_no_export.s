.import gone
jmp gone  ; error: no file exports it
