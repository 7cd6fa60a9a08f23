ORG &2000
MACRO wait_line : ENDMACRO : wait_lien  ; error: did you mean 'wait_line'?
