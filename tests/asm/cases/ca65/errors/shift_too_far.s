k: .word 1 << k  ; error: no one result for a shift by 4096
