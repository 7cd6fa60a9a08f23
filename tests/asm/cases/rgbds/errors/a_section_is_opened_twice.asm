SECTION "rom", ROM0
SECTION "rom", ROM0  ; error: write SECTION FRAGMENT in each place
