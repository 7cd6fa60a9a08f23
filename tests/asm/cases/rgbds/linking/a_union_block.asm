SECTION "w", WRAM0
UNION
    One: ds 5  ; label: 00:C000 One
NEXTU
    Two: dw    ; label: 00:C000 Two
ENDU
After: db      ; label: 00:C005 After
