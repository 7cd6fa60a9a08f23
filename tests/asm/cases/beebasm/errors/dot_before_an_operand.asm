ORG &2000
LDA .label  ; error: unexpected '.label'
