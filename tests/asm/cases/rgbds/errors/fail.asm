SECTION "code", ROM0[0]
FAIL "stop here"  ; error: stop here
