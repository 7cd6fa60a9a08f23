ORG &2000
ASSERT 1, P% = 0  ; error: this assertion is false
