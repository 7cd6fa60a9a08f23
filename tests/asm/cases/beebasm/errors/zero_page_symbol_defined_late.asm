ORG &2000
LDA zero  ; error: in zero page, but it is defined too late
zero = 1
