SECTION "code", ROM0[0]
Main: jp Mian  ; error: 'Mian' is not defined; did you mean 'Main'?
