k: .word 1 << k  ; error: a shift by 4096 has no defined result
