ORG &2000
.label JMP .label  ; error: unexpected '.label'
