"""Random Atari programs that write to the video chips at any time, and wait in between."""

from random import Random

import kit
from beamkit_asm.location import Location

CODE, HANDLER, ROUTINE, LIST, COUNTER = 0x2000, 0x2C00, 0x2E00, 0x3000, 0x80
DMACTL, WSYNC, VCOUNT, NMIEN, NMIST, PORTB = 0xD400, 0xD40A, 0xD40B, 0xD40E, 0xD40F, 0xD301
LDA, LDA_FROM, STA, INC, EOR, AND, CMP, JMP, JSR = bytes.fromhex("a9ad8dee4d29c94c20")
LDX, DEX, BNE, BEQ, PHA, PLA, RTI, RTS, NOP = bytes.fromhex("a2cad0f048684060ea")
PAGES = [0x00, 0x41, 0x4F, 0x7F, 0x80, 0x9F]  # of screens, fonts and players


def word(value):
    return [value & 0xFF, value >> 8]


def store(address, value):
    return [LDA, value, STA, *word(address)]


def changes(random):
    byte = random.randrange(256)
    return [
        store(random.randrange(0xD000, 0xD012), byte),  # the objects
        store(random.randrange(0xD000, 0xD00D), byte),
        store(random.randrange(0xD012, 0xD01B), byte),  # the colours
        store(random.randrange(0xD012, 0xD01B), byte),
        store(0xD01B, byte & random.choice([0x3F, 0xFF])),
        store(random.randrange(0xD01C, 0xD020), byte),
        store(DMACTL, byte | random.choice([0x20, 0x22, 0x2E])),
        store(random.choice([0xD401, 0xD404, 0xD405]), byte),
        store(random.choice([0xD407, 0xD409]), random.choice(PAGES)),
        store(random.choice(PAGES[1:]) << 8 | random.randrange(256), byte),
        store(PORTB, byte & 0x30 | 0xC2),
        [INC, *word(random.choice([0xD000, 0xD008, 0xD01A, 0xD01B, WSYNC]))],
        [STA, *word(WSYNC)],
        [LDA_FROM, *word(random.randrange(0xD000, 0xD010)), EOR, 0x90, 0, STA, 0x90, 0],
        [NOP] * random.randrange(20),
    ]


def wait(random):
    def loop(branch, *body):
        return [*body, branch, 254 - len(body)]

    port = random.choice([0xD010, 0xD01F, 0xD209, 0xD20A, 0xD20E, 0xD20F, 0xD300, NMIST])
    aside = random.choice([[], [JSR, *word(ROUTINE)], [LDA_FROM, *word(port)]])
    work = random.choice(PAGES[1:]) ^ random.randrange(8)
    return random.choice(
        [
            store(COUNTER, 0) + loop(BEQ, *aside, LDA_FROM, *word(COUNTER)),
            loop(BNE, *aside, LDA_FROM, *word(VCOUNT), AND, 15, CMP, random.randrange(16)),
            [LDX, random.randrange(256), *loop(BNE, DEX)],
            loop(BNE, 0xC6, COUNTER + 1),  # DEC
            [LDX, random.randrange(256), *loop(BNE, 0xFE, 0, work, DEX)],  # INC, indexed by X
        ]
    )


def display_list(random):
    data = []
    for _ in range(120):
        instruction = random.randrange(256) & random.choice([0x0F, 0x4F, 0x7F, 0xFF])
        if instruction & 15 == 1:
            continue
        has_address = instruction & 0x40 and instruction & 15
        data += [instruction, *([random.randrange(256), random.choice(PAGES)] * bool(has_address))]
    return data


def machine_for(seed):
    """With its system switched out. One handler serves every interrupt, and restarts the list."""
    random = Random(seed)
    machine = kit.Machine("atari-ntsc" if seed % 5 == 0 else "atari")
    machine.model.fit_ram(128)
    memory = machine.memory
    memory[NMIEN] = 0
    memory[PORTB] = 0xFE
    for ram in (
        machine.model.memory[0x4000:0xA000],
        machine.model.region_at(Location(0x4000, 0)).data,
    ):
        ram[:] = memoryview(random.randbytes(len(ram)))
    kinds = random.sample(range(len(changes(random))), random.randint(6, 13))

    def change(random):
        return changes(random)[random.choice(kinds)]

    served = [each for _ in range(random.randrange(4)) for each in change(random)]
    restart = store(0xD402, 0) + store(0xD403, LIST >> 8)
    is_vbi = [LDA_FROM, *word(NMIST), AND, 0x40, BEQ, len(restart)]
    acknowledge = store(0xD20E, 0) + store(0xD20E, seed % 3 == 0)
    memory[HANDLER:] = [PHA, *served, *is_vbi, *restart, *acknowledge, INC, COUNTER, 0, PLA, RTI]
    memory[ROUTINE:] = [PHA, *store(0x91, 1), *store(0x91, 2), PLA, RTS]
    memory[0xFFFA:], memory[LIST:] = word(HANDLER) * 3, display_list(random)
    patience = random.choice([0.02, 0.1, 0.4])
    steps = [(wait if random.random() < patience else change)(random) for _ in range(150)]
    start = store(0xD200, 200) + store(0xD20F, 3) + store(NMIEN, random.choice([0x40, 0xC0]))
    start += [each for step in changes(random) for each in step]
    code = [each for step in steps for each in step]
    memory[CODE:] = [*start, *code, JMP, *word(CODE + len(start))]
    machine.cpu.pc, machine.cpu.p = CODE, 0x30
    return machine


def waiting_beside_wide_playfield(seed):
    """Its last bytes are what the CPU has on the bus. One iteration may outlast a line."""
    random, machine = Random(seed), machine_for(seed)
    reads = [[LDA_FROM, *word(0x4100 + index)] for index in range(16)]
    steps = random.choices([*reads, [LDA_FROM, *word(0xD01F)], [PHA, PLA]], k=random.randrange(40))
    start = store(DMACTL, 0x2F) + store(0xD404, random.randrange(16)) + store(NMIEN, 0xC0)
    start += store(0xD402, 0) + store(0xD403, LIST >> 8)
    loop = [each for step in steps for each in step]
    machine.memory[CODE:] = [*start, *loop, JMP, *word(CODE + len(start))]
    modes = random.choices([0x02, 0x0D, 0x0E, 0x14, 0x1F, 0x70, 0x8E], [2, 4, 9, 2, 4, 1, 1], k=200)
    machine.memory[LIST:] = [0x4E, *word(0x8000), *modes]
    return machine
