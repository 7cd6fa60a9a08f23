; The numbers are from BeebAsm 1.11's output.
ORG &2000
RANDOMIZE 42
EQUB RND(256), RND(256), RND(1)*100  ; bytes: F7 A1 47
