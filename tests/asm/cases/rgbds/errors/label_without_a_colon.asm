SECTION "code", ROM0[0]
Main  ; error: a label needs a colon
