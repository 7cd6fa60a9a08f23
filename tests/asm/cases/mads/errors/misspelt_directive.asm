    opt h-
    org $2000
    .bite 1  ; error: did you mean '.byte'?
