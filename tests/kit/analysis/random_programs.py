"""Random programs with interrupts, banks, overlays and faults, for every machine.

Each line that is a fault says so in its comment, and no other line is one.
"""

from dataclasses import dataclass
from random import Random

SLOT = 32  # bytes of an overlay
OVERLAYS = 3


@dataclass(frozen=True)
class Board:
    install: str  # starts an interrupt about every 2,000 clocks, or on every frame
    acknowledge: str
    leave: str
    colour: str  # a store of A that can tear a line
    windows: tuple[tuple[str, str], ...] = ()  # for each bank, how to select it, and its address


def _acorn(*windows):
    return Board(
        "LDA #22 : JSR &FFEE : LDA #4 : JSR &FFEE : SEI : LDA #&7F : STA &FE4E\n"
        "LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205 : LDA #&40 : STA &FE6B\n"
        "LDA #&C0 : STA &FE6E : LDA #&E6 : STA &FE64 : LDA #3 : STA &FE65",
        "BIT &FE64",
        "LDA &FC : RTI",
        "AND #7 : STA &FE21",
        windows,
    )


BOARDS = {
    "bbc": _acorn(),
    "master": _acorn(
        *((f"LDA #{bank} : STA &FE30", "&8000") for bank in (4, 5)),
        ("LDA &FE34 : ORA #8 : STA &FE34", "&C000"),
    ),
    "electron": Board(
        "SEI : LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205",
        "LDA #&30 : STA &FE05",
        "LDA &FC : RTI",
        "STA &FE09",
    ),
    "atari": Board(
        "LDA #0 : STA &D40E : LDA #LO(irq) : STA &222 : LDA #HI(irq) : STA &223\n"
        "LDA #&40 : STA &D40E",
        "NOP",
        "JMP &E462",
        "STA &D018",
    ),
    "x16": Board(
        "SEI : LDA #LO(irq) : STA &314 : LDA #HI(irq) : STA &315\n"
        "LDA #12 : STA &9F20 : LDA #&FA : STA &9F21 : LDA #1 : STA &9F22",
        "LDA #1 : STA &9F27",
        "PLA : TAY : PLA : TAX : PLA : RTI",
        "STA &9F23",
        tuple((f"LDA #{bank} : STA 0", "&A000") for bank in (1, 2, 3)),
    ),
}
MACHINES = [*BOARDS, "gb"]


def source_for(machine, seed):
    """The source, and the labels of its routines."""
    random = Random(f"{machine} {seed}")
    return _sm83(random) if machine == "gb" else _6502(random, BOARDS[machine])


def _6502(random, board):
    def work():
        choices = [
            "NOP",
            "INC &70",
            "LDA &4000 ; unwritten-read",
            f"INC &71 : LDA &71 : {board.colour} ; mid-line-write",
        ]
        return "\n".join(random.choices(choices, [6, 3, 1, 1], k=random.randint(1, 2)))

    def copy(index, address):
        loop = f".copy LDA &{0x2800 + SLOT * index:X},X : STA {address},X : DEX : BPL copy"
        return f"LDX #{SLOT - 1} : {{ {loop} }}"

    places = [("NOP", "&900")] * OVERLAYS + list(board.windows)
    routines = [
        f"ORG {address}\n.routine{index} LDY #{index}\n{work()}\nRTS\nSKIPTO {address} + {SLOT}\n"
        f"COPYBLOCK {address}, P%, &{0x2800 + SLOT * index:X}"
        for index, (_, address) in enumerate(places)
    ]
    steps = [
        f"{select}\n{copy(index, address) if index < OVERLAYS else ''}\nJSR {address}"
        for index, (select, address) in enumerate(places)
    ]
    steps += [work(), *(f"LDX #{random.randint(1, 255)} : JSR pause" for _ in range(3))]
    fill = (f"{places[at][0]}\n{copy(at, places[at][1])}" for at in range(OVERLAYS, len(places)))
    newline = "\n"
    text = f"""
        ORG &2000
        .start LDA #0 : STA &70 : STA &71 : STA &72
        {newline.join(fill)}
        {board.install}
        .restart LDX #&F0 : TXS : CLI
        .main {newline.join(random.choices(steps, k=12))}
        JMP main
        .pause DEX
        BNE pause ; @loop {random.choice([100, 256])} ; broken-annotation
        RTS
        .irq {board.acknowledge}
        {work()}
        INC &72 : LDA &72 : AND #{random.choice([3, 255])} : BNE leave
        JMP restart
        .leave {random.choice(["NOP", "INY"])}
        {board.leave} ; register-changed
        {newline.join(routines)}
        SAVE "CODE", &2000, &{0x2800 + SLOT * len(places):X}, start
    """
    return text, ["pause", "irq", *(f"routine{index}" for index in range(len(places)))]


def _sm83(random):
    def work():
        choices = [
            "nop",
            "inc c",
            "ld a, [$D000] ; unwritten-read",
            "ld [$8800], a ; lost-write",
            "inc c\nld a, c\nldh [$FF47], a ; mid-line-write",
        ]
        return "\n".join(random.choices(choices, [5, 3, 1, 1, 1], k=random.randint(1, 3)))

    def select(register, bank):
        return f"ld a, {bank}\nld [{register}], a"

    homes = [
        *['LOAD UNION "overlay", WRAM0[$C000]'] * OVERLAYS,
        *(f'LOAD "saved {bank}", SRAM[$A000], BANK[{bank}]' for bank in range(2)),
    ]
    routines = [
        f"image{index}:\n{home}\nroutine{index}: ld e, {index}\n{work()}\nret\nENDL\nds {SLOT}, 1"
        for index, home in enumerate(homes)
    ]
    routines += [
        f'SECTION "bank {bank}", ROMX[$4000], BANK[{bank}]\nroutine{4 + bank}:\n{work()}\nret'
        for bank in (1, 2)
    ]
    copies = [
        f"ld hl, image{index}\nld de, routine{index}\ncall copy" for index in range(len(homes))
    ]
    steps = [f"{copies[index]}\ncall routine{index}" for index in range(OVERLAYS)]
    steps += [f"{select('$4000', bank)}\ncall $A000" for bank in range(2)]
    steps += [f"{select('$2000', bank)}\ncall $4000" for bank in (1, 2)]
    steps += [work(), *(f"ld b, {random.randint(1, 255)}\ncall pause" for _ in range(3))]
    fill = [f"{select('$4000', bank)}\n{copies[OVERLAYS + bank]}" for bank in range(2)]
    newline = "\n"
    text = f"""
        SECTION "timer", ROM0[$50]
            jp irq
        SECTION "header", ROM0[$100]
            jp start
            ds $150 - @, 0
        start: {select("0", 10)}
            {newline.join(fill)}
            {select("$FF07", 5)}
            {select("$FFFF", 4)}
            ldh [$FF80], a
        restart: ld sp, $FFFE
            ei
        main: {newline.join(random.choices(steps, k=12))}
            jp main
        copy: ld b, {SLOT}
        .next ld a, [hl+]
            ld [de], a
            inc de
            dec b
            jr nz, .next
            ret
        pause: dec b
            jr nz, pause ; @loop {random.choice([100, 256])} ; broken-annotation
            ret
        irq: push af
            {work()}
            ldh a, [$FF80]
            inc a
            ldh [$FF80], a
            and {random.choice([15, 255])}
            jp z, restart
            pop af
            reti ; register-changed
        {newline.join(routines)}
    """
    return text, ["pause", "irq", *(f"routine{index}" for index in range(len(routines)))]
