\ What the built-in operating systems of the Acorn machines share: the entry points, vectors and
\ workspace that the Advanced User Guide documents. A model's own `os.asm` includes this file.
\
\ The opcode JAM stops the emulator. At a label that starts with `trap_`, `services.py` then does
\ the work. At one that starts with `unsupported_`, the run ends with the name of the missing call.

INCLUDE "workspace.asm"
FILING_STATE = &F600

ORG &C400                           \ the font is below
INCLUDE "vdu.asm"
INCLUDE "text.asm"
INCLUDE "modes.asm"
INCLUDE "graphics.asm"

\ A model that can page the VDU driver out puts the rest elsewhere, and has its own entries.
KERNEL =? P%
ORG KERNEL
INCLUDE "reset.asm"
INCLUDE "keyboard.asm"
INCLUDE "buffers.asm"
INCLUDE "paged_roms.asm"
INCLUDE "osbyte.asm"
INCLUDE "osword.asm"
INCLUDE "filing.asm"
INCLUDE "sound_queues.asm"
INCLUDE "sound.asm"
BYTE_ENTRY =? osbyte : WORD_ENTRY =? osword : WRCH_ENTRY =? write_character

INCLUDE "../basic/driver.asm"
.trap_start_basic   EQUB JAM        \ as *BASIC does
.trap_error         EQUB JAM
.trap_command       EQUB JAM : RTS
.trap_select_tape   EQUB JAM : RTS
.trap_close_exec    EQUB JAM : RTS
.trap_close_spool   EQUB JAM : RTS
.trap_clear_soft_keys   EQUB JAM : RTS
.trap_enter_language    EQUB JAM
.trap_start_string  EQUB JAM : CMP #13 : RTS
.trap_read_string   EQUB JAM : RTS
.do_nothing         RTS

INCLUDE "defaults.asm"
INCLUDE "interrupts.asm"

ORG &FFB6
    EQUB default_vectors_end - default_vectors
    EQUW default_vectors
.OSRDRM         JMP read_slot
    JMP vdu
.OSEVEN         JMP raise_event
.GSINIT         JMP trap_start_string
.GSREAD         JMP trap_read_string
.NVRDCH         JMP read_character
.NVWRCH         JMP WRCH_ENTRY
.OSFIND         JMP (FINDV)
.OSGBPB         JMP (GBPBV)
.OSBPUT         JMP (BPUTV)
.OSBGET         JMP (BGETV)
.OSARGS         JMP (ARGSV)
.OSFILE         JMP (FILEV)
.OSRDCH         JMP (RDCHV)
.OSASCI         CMP #13 : BNE OSWRCH
.OSNEWL         LDA #10 : JSR OSWRCH : LDA #13
.OSWRCH         JMP (WRCHV)
.OSWORD         JMP (WORDV)
.OSBYTE         JMP (BYTEV)
.OSCLI          JMP (CLIV)
ASSERT OSWRCH = &FFEE, P% = &FFFA
    EQUW NMI_HANDLER, reset, interrupt
