SECTION "a", ROM  ; error: no section type ROM
nop
