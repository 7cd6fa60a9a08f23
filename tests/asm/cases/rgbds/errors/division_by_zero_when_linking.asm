SECTION "code", ROM0[0]
db 1 / (End - 1)  ; error: division by zero
End:
