"""Mode 3 a dot at a time, for lines in which a register changes.

The fetcher takes six dots over a tile's number and its two bytes, then waits until the queue has
run dry. One pixel leaves the queue on each dot, unless an object is being fetched.
"""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.dmg_ppu import fetcher
from beamkit_emu.chips.dmg_ppu.state import (
    BACKGROUND_MAP,
    OBJECT_MARGIN,
    OBJECTS_ON,
    WIDTH,
    WINDOW_MAP,
    WINDOW_MARGIN,
    WINDOW_ON,
    Ppu,
    clear,
    colour_at,
    colours_of,
    line_offset,
    object_x,
)
from beamkit_emu.chips.eight_pixels import take
from beamkit_emu.compiler import cold, hot, pin

FIRST_FETCH = 4  # dots of mode 3 that pass before the queue gives its first, unseen pixel
FETCH_DOTS = 6
OBJECT_MAY_START = 5  # when the fetcher has had this many dots

# The dots of a fetch on which VRAM is read. An object's high byte comes on the last.
READS_TILE, READS_LOW, READS_HIGH = 0, 2, 4


@cold
def start(ppu: Ppu) -> None:
    pipe = ppu.pipeline
    pipe.active = True
    pipe.clock = ppu.drawing_start + FIRST_FETCH
    pipe.x, pipe.queued = -OBJECT_MARGIN, 8
    pipe.scrolled = pipe.step = pipe.next_object = pipe.object_step = 0
    pipe.in_window, pipe.window_start = False, WIDTH
    clear(ppu.object_pixels)


@cold
def run(ppu: Ppu, until: int) -> int:
    """Draw up to a clock. Gives the earliest clock at which the line can now end."""
    pipe = ppu.pipeline
    while pipe.clock < until and pipe.x < WIDTH:
        if pipe.queued == 0 and pipe.clock + 8 <= until and is_at_plain_tile(ppu):
            whole_tile(ppu)
        else:
            dot(ppu)
            pipe.clock += 1
    return pipe.clock + WIDTH - pipe.x


@pin
def is_at_plain_tile(ppu: Ppu) -> bool:
    """Whether the next eight dots would only show one tile and fetch the next."""
    pipe = ppu.pipeline
    is_ready = pipe.step >= FETCH_DOTS and pipe.scrolled < 0 and 0 <= pipe.x <= WIDTH - 8
    meets_window = ppu.window_reached and 0 <= ppu.wx - WINDOW_MARGIN - pipe.x < 8
    return is_ready and not meets_window and next_object_x(ppu) >= pipe.x + 8


@hot
def whole_tile(ppu: Ppu) -> None:
    """Do eight dots at once.

    Without a window's edge or an object, nothing can stall the queue in them.
    """
    pipe = ppu.pipeline
    fetcher.fill_queue(ppu)
    put_pixels(ppu, colours_of(pipe.queue_low, pipe.queue_high, 0), 8)
    pipe.step = 0
    for _ in range(8):
        fetch(ppu)
        pipe.clock += 1


@hot
def dot(ppu: Ppu) -> None:
    pipe = ppu.pipeline
    if not pipe.in_window and at_window_edge(ppu) and ppu.lcdc & WINDOW_ON:
        pipe.in_window, pipe.window_start = True, pipe.x
        pipe.queued = pipe.window_column = 0
        pipe.step = -window_delay(ppu)
        ppu.window_line += 1
    if pipe.queued == 0 and pipe.step >= FETCH_DOTS:
        if holds_tile_back(ppu):
            put_pixels(ppu, 0, 1)
            return
        fetcher.fill_queue(ppu)
        pipe.queued, pipe.step = 8, 0
    if pipe.queued:
        if not object_is_due(ppu):
            output(ppu)
        elif pipe.step >= OBJECT_MAY_START:
            fetch_object(ppu)
    fetch(ppu)


@hot
def window_delay(ppu: Ppu) -> int:
    return 1 if ppu.wx == 0 and ppu.scx & 7 else 0


@hot
def at_window_edge(ppu: Ppu) -> bool:
    return ppu.pipeline.x + WINDOW_MARGIN == ppu.wx and ppu.window_reached


@hot
def holds_tile_back(ppu: Ppu) -> bool:
    """Whether WX matches without starting the window, which delays the tile and shows a 0.

    Either the window has been turned off, or it has started already and WX has moved.
    """
    pipe = ppu.pipeline
    can_hold = pipe.in_window or fetcher.has_window_faults(ppu)
    return at_window_edge(ppu) and pipe.x != pipe.window_start and can_hold


@hot
def object_is_due(ppu: Ppu) -> bool:
    return next_object_x(ppu) == ppu.pipeline.x and fetcher.fetches_objects(ppu)


@hot
def next_object_x(ppu: Ppu) -> int:
    pipe = ppu.pipeline
    while pipe.next_object < ppu.object_count:
        x = object_x(ppu, pipe.next_object) - OBJECT_MARGIN
        if x >= pipe.x:
            return x
        pipe.next_object += 1
        pipe.object_step = 0
    return WIDTH


@hot
def fetch_object(ppu: Ppu) -> None:
    pipe = ppu.pipeline
    offset = item_at(ppu.objects, pipe.next_object)
    if pipe.object_step == READS_LOW:
        pipe.object_low = fetcher.read_object_plane(ppu, offset, 0)
    pipe.object_step += 1
    if pipe.object_step == FETCH_DOTS:
        fetcher.lay_object(ppu, offset, pipe.object_low, fetcher.read_object_plane(ppu, offset, 1))
        pipe.next_object += 1
        pipe.object_step = 0


@hot
def fetch(ppu: Ppu) -> None:
    pipe = ppu.pipeline
    if pipe.step == READS_TILE and not ppu.lcdc & WINDOW_ON:
        pipe.in_window = False
    row = ppu.window_line if pipe.in_window else ppu.line + ppu.scy
    if pipe.step == READS_TILE and pipe.in_window:
        fetcher.read_tile(ppu, WINDOW_MAP, row, pipe.window_column)
        pipe.window_column += 1
    elif pipe.step == READS_TILE:
        # It is the tile that will follow the pixels now in the queue.
        ahead = pipe.x + pipe.queued if pipe.x + pipe.queued > 0 else 0
        fetcher.read_tile(ppu, BACKGROUND_MAP, row, (ppu.scx + ahead) >> 3)
    elif pipe.step == READS_LOW:
        pipe.low = fetcher.read_plane(ppu, row, 0)
    elif pipe.step == READS_HIGH:
        pipe.high = fetcher.read_plane(ppu, row, 1)
    pipe.step += 1


@hot
def output(ppu: Ppu) -> None:
    pipe = ppu.pipeline
    pipe.queued -= 1
    if pipe.scrolled >= 0:
        if pipe.scrolled & 7 != ppu.scx & 7:
            pipe.scrolled += 1
            return
        pipe.scrolled = -1
    put_pixels(ppu, colour_at(pipe.queue_low, pipe.queue_high, pipe.queued), 1)


@pin
def put_pixels(ppu: Ppu, colours: int, count: int) -> None:
    x = ppu.pipeline.x
    if x >= 0 and not ppu.is_unseen:
        covering = take(ppu.object_pixels, x + OBJECT_MARGIN) if ppu.lcdc & OBJECTS_ON else 0
        background = 0 if fetcher.hides_layers(ppu) else fetcher.queued_inks(ppu, colours)
        fetcher.show(ppu, line_offset(ppu) + x, background, covering, count)
    ppu.pipeline.x += count
