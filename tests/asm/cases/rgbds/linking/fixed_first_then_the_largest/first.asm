SECTION "s", ROM0
Small: ds 2  ; label: 00:0000 Small
SECTION "l", ROM0
Large: ds 5  ; label: 00:0004 Large
