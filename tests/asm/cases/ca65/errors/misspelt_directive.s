.bite 1  ; error: did you mean '.byte'?
