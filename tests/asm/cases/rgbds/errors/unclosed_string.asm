SECTION "code", ROM0[0]
db "ab  ; error: no closing quote
