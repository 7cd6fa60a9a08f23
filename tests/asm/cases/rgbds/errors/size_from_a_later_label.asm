SECTION "code", ROM0[0]
ds Later  ; error: not defined above
Later:
