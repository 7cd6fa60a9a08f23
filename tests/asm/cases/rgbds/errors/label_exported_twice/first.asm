SECTION "a", ROM0
Both:: nop
