ORG &2000
LDA (&100),Y  ; error: needs an address in zero page, not $0100
