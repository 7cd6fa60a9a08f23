SECTION "a", ROM0, BANK[1]  ; error: ROM0 has no banks
