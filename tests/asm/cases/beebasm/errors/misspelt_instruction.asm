ORG &2000
LAD #1  ; error: 'LAD' is not an instruction, a directive or a macro; did you mean
