ORG &2000
x = later  ; error: 'later' is needed here, but is not defined until assignment_from_a_later_label.asm:3
.later
