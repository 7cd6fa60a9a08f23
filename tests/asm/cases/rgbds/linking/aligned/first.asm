SECTION "a", WRAM0[$C000]
ds 4
SECTION "b", WRAM0, ALIGN[8, 2]
Page: ds 1  ; label: 00:C102 Page
