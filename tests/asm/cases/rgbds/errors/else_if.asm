SECTION "code", ROM0[0]
IF 0
ELSE IF 0  ; error: ELSE IF is written ELIF
    nop
ENDC
