SECTION "code", ROM0[0]
db 'ab'  ; error: one character
