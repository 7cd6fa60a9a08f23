start
include part.inc    ; note: included ; note: included
jump inner
jump nowhere        ; error: 'nowhere' is not defined
