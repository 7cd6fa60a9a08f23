SECTION "code", ROM0[0]
old: MACRO  ; error: write MACRO name
