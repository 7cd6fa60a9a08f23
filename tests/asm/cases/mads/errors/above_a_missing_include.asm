    org $2000
done
    .ds 300
    .local inner
    beq done    ; The first pass takes this for the outer one, which is out of reach.
    later
    jmp in_the_missing_file
    lda #256    ; error: does not fit in a byte
done
    .endl
    .macro later
    .endm
    icl 'absent.asm'  ; error: cannot read
