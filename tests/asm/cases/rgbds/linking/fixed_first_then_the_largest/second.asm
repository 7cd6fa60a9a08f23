SECTION "f", ROM0[3]
Fixed: ds 1  ; label: 00:0003 Fixed
