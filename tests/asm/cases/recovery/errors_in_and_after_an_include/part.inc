byte 1/0            ; error: division by zero
label inner
jump elsewhere      ; error: 'elsewhere' is not defined
