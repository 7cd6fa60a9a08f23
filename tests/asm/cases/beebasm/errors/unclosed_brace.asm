ORG &2000
{  ; error: this { has no }
