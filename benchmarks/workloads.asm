\ Three everyday 6502 jobs. Each leaves a checksum in A, so that the emulators can be seen to agree.
\ ROL is avoided, because sim65 2.19 gets its carry wrong.

ROUNDS =? 1
EXIT = &FFF9                \ sim65 ends here
DATA = &2000

ORG 0
.rounds     SKIP 2
.pointer    SKIP 2
.number     SKIP 2
.sum        SKIP 2

ORG &200
.start
    LDX #&FF : TXS : CLD
    LDA #0 : STA sum : STA sum + 1
    LDA #LO(ROUNDS - 1) : STA rounds
    LDA #HI(ROUNDS - 1) : STA rounds + 1
.round
    JSR job
    SEC : LDA rounds : SBC #1 : STA rounds
    LDA rounds + 1 : SBC #0 : STA rounds + 1
    BCS round
    LDA sum
    JMP EXIT

.job
IF JOB = "sieve"            \ strikes out multiples of 2 to 63 in 8 KiB
    LDA #0 : TAY : STA pointer
    LDX #HI(DATA)
.page
    STX pointer + 1
.fill
    STA (pointer), Y : INY : BNE fill
    INX : CPX #HI(DATA) + 32 : BNE page
    LDX #2
.candidate
    LDA DATA, X : BNE composite
    INC sum
    STX number : STX pointer
    LDA #HI(DATA) : STA pointer + 1
.strike
    CLC : LDA pointer : ADC number : STA pointer
    BCC inside
    INC pointer + 1
    LDA pointer + 1 : CMP #HI(DATA) + 32 : BEQ composite
.inside
    LDA #1 : STA (pointer), Y
    JMP strike
.composite
    INX : CPX #64 : BNE candidate
    RTS
ELIF JOB = "multiply"       \ squares every byte, by shift and add
    LDY #0
.square
    STY number : STY number + 1
    JSR multiply
    CLC : ADC sum : STA sum
    INY : BNE square
    RTS
.multiply
    TYA : PHA
    LDA #0 : LDX #8
    LSR number
.bit
    BCC shift
    CLC : ADC number + 1
.shift
    ROR A : ROR number
    DEX : BNE bit
    TAX : PLA : TAY : TXA
    RTS
ELIF JOB = "sort"           \ bubble-sorts 96 scrambled bytes
    LDX #95 : LDA #1
.scramble
    STA DATA, X : ASL A : ASL A : CLC : ADC DATA, X : CLC : ADC #17
    DEX : BPL scramble
.pass
    LDX #0 : STX number
.pair
    LDA DATA + 1, X : CMP DATA, X : BCS ordered
    LDY DATA, X : STA DATA, X : TYA : STA DATA + 1, X
    INC number
.ordered
    INX : CPX #95 : BNE pair
    LDA number : BNE pass
    CLC : LDA DATA + 48 : ADC sum : STA sum
    RTS
ENDIF
.end
