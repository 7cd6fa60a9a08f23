SECTION "code", ROM0[0]
Start:
    db {d:Start 1}  ; error: expected a symbol's name
