SECTION "code", ROM0[0]
ASSERT End == 1
STATIC_ASSERT 1
nop  ; bytes: 00
End:
