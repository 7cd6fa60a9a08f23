SECTION "code", ROM0[0]
ld bc, de  ; error: no instruction 'ld bc, de'
