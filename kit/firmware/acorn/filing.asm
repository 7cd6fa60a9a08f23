\ The filing system's entry points. Python does the work, and the CPU goes on after the JAM.

.trap_file          EQUB JAM : RTS
.trap_arguments     EQUB JAM : RTS
.trap_get_byte      EQUB JAM : RTS
.trap_put_byte      EQUB JAM : RTS
.trap_transfer      EQUB JAM : RTS
.trap_find          EQUB JAM : RTS
.trap_control       EQUB JAM : RTS
.trap_disc_word     EQUB JAM : RTS

.trap_next_output
    EQUB JAM                        \ gives a character of `output` in A, or ends
    JSR OSASCI
    JMP trap_next_output
.output_ended
    RTS

\ *TYPE and *PRINT show the open file Y, and close it. A carriage return starts a line if X is 13.
.show_file
{
    JSR OSBGET : BCS close
    CPX #13 : BNE plain
    JSR OSASCI : JMP show_file
.plain
    JSR OSWRCH : JMP show_file
.close
    LDA #0 : JMP OSFIND
}

\ Python keeps its state in ROM, where no program can overwrite it and a snapshot has it.
\ A number is one byte, unless a label marks its end.
filing_end = P%
ORG FILING_STATE
.has_booted         EQUB 0
.tape_selected      EQUB 0
.wants_messages     EQUB 0
.directory          EQUB '$'
.directory_drive    EQUB 0
.library            EQUB '$'
.library_drive      EQUB 0
.last_drive         EQUB 0
.catalogue_drive    EQUB &FF        \ whose catalogue is in RAM
.motor_stops        SKIP 8 : .motor_stops_end
.disc_version       SKIP 8 : .disc_version_end
.command_tail       SKIP 2 : .command_tail_end
.output_length      SKIP 2 : .output_length_end
.output_sent        SKIP 2 : .output_sent_end
.channels           FOR byte, 1, 5 * 22 : EQUB 0 : NEXT
.error_block                        \ a BRK, a number and a message
ORG FILING_STATE + &100
.output                             \ up to &500 bytes: *INFO has 40 for each of 31 files
ORG filing_end
