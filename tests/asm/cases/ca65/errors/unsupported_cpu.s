.setcpu "65816"  ; error: '65816' is not supported
