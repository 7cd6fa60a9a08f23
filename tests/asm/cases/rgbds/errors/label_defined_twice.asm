SECTION "code", ROM0[0]
X:
X:  ; error: already defined, at label_defined_twice.asm:2
