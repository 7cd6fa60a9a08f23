ORG &2000
STX &100,Y  ; error: needs an address in zero page
