SECTION "code", ROM0[0]
bit 8, a  ; error: from 0 to 7
