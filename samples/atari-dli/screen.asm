; What GRAPHICS 2+16 and PRINT #6 do in BASIC.

CHANNEL = 6*16

.proc open_screen
        ldx #CHANNEL
        mva #OPEN ICCOM,x
        mwa #device ICBAL,x
        mva #READ_AND_WRITE ICAX1,x     ; with no text window
        mva #2 ICAX2,x
        jsr CIOV
        ldx #CHANNEL
        mva #PUT_BYTES ICCOM,x
        mwa #text ICBAL,x
        mwa #text_end-text ICBLL,x
        jmp CIOV

device  dta c"S:", EOL
text    dta EOL, EOL
        dta c"   ONE REGISTER,", EOL, EOL
        dta c"   TEN INTERRUPTS,", EOL, EOL
        dta c"   ELEVEN COLOURS"
text_end
.endp
