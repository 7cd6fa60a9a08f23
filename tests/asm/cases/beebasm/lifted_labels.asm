ORG &2000
{ { .*top NOP : .^up NOP } : JMP up } : JMP top  ; bytes: EA EA 4C 01 20 4C 00 20
