SECTION "b", ROM0
jp Own  ; error: is not exported
