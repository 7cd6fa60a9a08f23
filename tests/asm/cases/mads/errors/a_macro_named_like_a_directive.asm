icl .macro  ; error: cannot name a macro
    .endm
end .macro  ; error: cannot name a macro
    .endm
