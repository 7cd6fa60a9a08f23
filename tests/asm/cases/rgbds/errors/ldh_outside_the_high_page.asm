SECTION "code", ROM0[0]
ldh a, [$44]  ; error: from $FF00 to $FFFF
