SECTION "code", ROM0[0]
ASSERT End == 9, "too short"  ; error: too short
End:
