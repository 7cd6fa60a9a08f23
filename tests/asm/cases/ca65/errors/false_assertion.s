.assert * = 0, error, "misplaced"  ; error: misplaced
