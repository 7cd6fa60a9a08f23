SECTION "code", ROM0[0]
OPT p256  ; error: from 0 to 255
