SECTION "a", ROMX[$100]  ; error: from $4000 to $7FFF
