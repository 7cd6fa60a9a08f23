SECTION "a", ROM0  ; error: already defined, at first.asm:1
