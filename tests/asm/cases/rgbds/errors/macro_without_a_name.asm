SECTION "code", ROM0[0]
MACRO  ; error: MACRO takes 1 argument
ENDM
