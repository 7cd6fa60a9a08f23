SECTION "code", ROM0[0]
nop
  ; error: unexpected character U+000C
