SECTION "code", ROM0[0]
dl 1.999999  ; error: write 2.0
