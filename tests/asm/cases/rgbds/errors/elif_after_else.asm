SECTION "code", ROM0[0]
IF 0
ELSE
ELIF 1  ; error: follows an ELSE
ENDC
