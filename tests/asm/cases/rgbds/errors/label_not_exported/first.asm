SECTION "a", ROM0
Own: nop
