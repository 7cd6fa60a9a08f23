if 1
    include absent.inc      ; error: cannot read 'absent.inc'
endif
