SECTION "code", ROM0[0]
COUNT SET 1  ; error: write DEF COUNT = 1
