SECTION "a", WRAM0
UNION
    db  ; error: no ENDU
