; differs: BeebAsm takes any operand that starts with a parenthesis to be indirect.
ORG &2000
LDA (2+3)*4  ; bytes: A5 14
LDA [2+3],Y  ; bytes: B9 05 00
