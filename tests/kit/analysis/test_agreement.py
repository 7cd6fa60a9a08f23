"""The terminal, the JSON, the page to share and the live page tell the same of one run."""

import json
import random
import re
from html import unescape
from pathlib import Path

import pytest

import kit
from kit.live.messages.memory import memory_message
from kit.live.messages.reports import margins_message, result_message
from kit.live.messages.timeline import timeline_job
from kit.project.pipeline import build
from kit.reports import report_json, report_text, reporting
from kit.reports.ranges import number_ranges
from kit.watch.session import Rebuilt

FRAMES = 6

# The handler is an overlay, in a bank where there are any. Another has its address.
PROGRAM_6502 = """
MACRO PEEK : LDA &2F00 : ENDMACRO
ORG {home}
.rival INY : INY : INY : INY : RTS
COPYBLOCK rival, P%, &2200 : CLEAR rival, P% : ORG {home}
.handler
    {acknowledge}
    {work}
    PEEK
    INC passes : LDA passes : AND #3 : BNE done
    {escape}
.done {leave}
COPYBLOCK handler, P%, &2100 : CLEAR handler, P% : ORG &2000
.start SEI : {switch} : LDX #63
.copy LDA &2100,X : STA {home},X : DEX : BPL copy
    LDA #LO(handler) : STA {vector} : LDA #HI(handler) : STA {vector} + 1
    {enable}
.main LDX #&FF : TXS : CLI
.idle JMP idle
.passes EQUB 0
SAVE "MAIN", start, &2240, start
"""
VIA = {
    "vector": "&204",
    "enable": "LDA #&7D : STA &FE4E : LDA #&7F : STA &FE6E",
    "acknowledge": "LDA #2 : STA &FE4D",
    "leave": "LDA &FC : RTI",
}
ATARI = {"vector": "&222", "enable": "NOP", "acknowledge": "NOP", "leave": "JMP &E462"}
PARTS = {
    "bbc": VIA,
    "master": VIA | {"home": "&8000", "switch": "LDA #5 : STA &F4 : STA &FE30"},
    "electron": VIA | {"enable": "LDA #4 : STA &FE00", "acknowledge": "LDA #&10 : STA &FE05"},
    "atari": ATARI,
    "atari-ntsc": ATARI,
    "x16": {
        "home": "&A000",
        "switch": "LDA #5 : STA 0",
        "vector": "&314",
        "enable": "NOP",
        "acknowledge": "LDA #1 : STA &9F27",
        "leave": "EQUB &7A, &FA : PLA : RTI",
    },
}
PROGRAM_GB = """
MACRO PEEK
    ld a, [$C800]
ENDM
SECTION "Vector", ROM0[$40]
    jp handler
SECTION "Header", ROM0[$100]
    jp start
    ds $150 - @, 0
start:
    ld a, BANK(handler) :: ld [$2000], a
    xor a :: ldh [$FF80], a :: inc a :: ldh [$FFFF], a
main: ld sp, $FFFE :: ei
idle: jr idle
SECTION "Rival", ROMX[$4000], BANK[1]
rival: inc c :: inc c :: inc c :: inc c :: ret
SECTION "Handler", ROMX[$4000], BANK[2]
handler:
    {work}
    PEEK
    ldh a, [$FF80] :: inc a :: ldh [$FF80], a :: and 3 :: jr nz, done
    {escape}
done: reti
"""
ESCAPES = {"returns": "nop", "abandoned": "{} main", "unfinished": "{} idle"}


@pytest.fixture
def options_for(save):
    def options_for(machine, ending):
        work = ["nop"] * random.Random(machine + ending).randint(1, 9)
        if machine == "gb":
            text = PROGRAM_GB.format(work=" :: ".join(work), escape=ESCAPES[ending].format("jp"))
        else:
            parts = {"home": "&2800", "switch": "NOP"} | PARTS[machine]
            escape = ESCAPES[ending].format("JMP")
            text = PROGRAM_6502.format(work=" : ".join(work), escape=escape, **parts)
        save("main.asm", text)
        return {"machine": machine, "dialect": "rgbds" if machine == "gb" else "beebasm"}

    return options_for


def spread(figure):
    ends = dict.fromkeys([figure["min"], figure["max"]])
    return "~" * figure["approximate"] + "-".join(map(str, ends))


def texts(pattern, page):
    """For each match, the texts of the elements in it."""
    found = re.findall(pattern, page)
    return [list(map(unescape, re.findall(r">([^<]+)", each))) for each in found]


def check_table(data, live, page, printed):
    for exact, shown in zip(data["handlers"], live["handlers"], strict=True):
        end_lines = shown["figures"].pop("end line")  # which the other tables have no room for
        assert end_lines == (number_ranges(set(exact["end_lines"])) or "-")
    rows = [
        [each["name"], each["interrupts"], *each["figures"].values()] for each in live["handlers"]
    ]
    assert texts(r"<tr.*?</tr>", page)[1:] == rows
    assert [re.split(r"  +", line.strip()) for line in printed.split("\n")[2:][: len(rows)]] == rows
    for exact, shown in zip(data["handlers"], live["handlers"], strict=True):
        assert (exact["name"], exact["source"]) == (shown["name"], shown["source"])
        for key in "cycles", "elapsed", "latency":
            assert spread(exact[key]) == shown["figures"][key]
        for key in "abandoned", "unfinished":
            assert str(exact[key] or "-") == shown["figures"].get(key, "-")
    for note in live["notes"]:
        assert (note in printed, note in unescape(page)) == (True, True)
    assert ("Each maximum" in printed) == any("Each maximum" in note for note in live["notes"])


def check_hazards(data, live, page, printed):
    notes = texts(r'<div class="finding warning".*?</div>', page)
    for exact, shown, note in zip(data["hazards"], live["findings"], notes, strict=True):
        assert (exact["kind"], exact["source"]) == (shown["kind"], shown["source"])
        assert note[:3] == [exact["kind"], exact["place"], shown["message"]]
        place = f"{exact['place']}:{exact['source']['column']}"
        assert f"{place}: warning: {exact['kind']}: {shown['message']}" in printed


def check_margin(data, margins, page):
    for number, margin in margins.items():
        [shown] = texts(rf'<div id="line-0-{number}".*?<code', page)
        assert shown[1:] == [each for each in (margin["cycles"], margin["per_frame"]) if each]
    for line in data["profile"]["lines"]:
        if line["source"] and line["elapsed"] >= FRAMES:
            assert (
                margins[line["source"]["line"]]["per_frame"] == f"{line['elapsed'] / FRAMES:,.0f}"
            )


def check_timeline(handler, timeline, live_spans):
    spans = timeline.handlers
    assert {span.name.split(" (")[0] for span in spans} == {handler["name"]}
    assert max(span.length for span in spans) == handler["elapsed"]["max"]
    assert min(span.length for span in spans if not span.ending) == handler["elapsed"]["min"]
    assert max(span.latency for span in spans) == handler["latency_with_start_up"]["max"]
    for ending in "abandoned", "unfinished":
        assert sum(span.ending == ending for span in spans) == handler[ending]
    keys = "name", "line", "clock", "length", "latency", "ending"
    expected = [[getattr(span, key) for key in keys] for span in spans if span.frame == 2]
    assert [[span[key] for key in keys] for span in live_spans] == expected != []


@pytest.mark.parametrize(
    ("machine", "ending"),
    [*zip([*PARTS, "gb"], ["unfinished", "abandoned", "returns"] * 3, strict=False)],
)
def test_every_view_of_a_run_agrees(options_for, capsys, machine, ending):
    options = options_for(machine, ending)
    extras = reporting.ExtraOutputs(profile=True, html=Path("out.html"))
    result = reporting.run(build(["main.asm"], options), FRAMES, None, extras)
    capsys.readouterr()
    report_text.show_report(result)
    data = json.loads(json.dumps(report_json.as_json(result)))
    live = result_message(Rebuilt(1, result, (), None, 0), 1, None)["report"]
    page, printed = extras.html.read_text(), capsys.readouterr().out
    [handler] = data["handlers"]
    assert handler["name"] == "handler"
    assert ending == "returns" or handler[ending]
    assert "unwritten-read" in printed

    check_table(data, live, page, printed)
    check_hazards(data, live, page, printed)
    check_margin(data, margins_message(result)["files"]["main.asm"], page)
    debugger = kit.debug("main.asm", **options)
    debugger.run(2)
    [(_, message)] = timeline_job(1, debugger)()
    live_spans = message["handlers"]
    check_timeline(handler, result.trace.timeline(), live_spans)


def test_a_vectors_jump_is_latency_in_the_table_on_the_timeline_and_in_an_image(save):
    image = save("game.gb", build(["gb-framebuffer"], {}).image())
    for target in "gb-framebuffer", image:
        trace = kit.boot(target).run(14, handlers=True)
        # push 16, ld 8, ldh 12, pop 12, reti 16
        assert [str(each.timing.elapsed) for each in trace.handlers] == ["64", "64"]
        assert {span.length for span in trace.timeline().handlers} == {64}


@pytest.mark.parametrize(
    ("machine", "label", "place", "first"),
    [
        ("gb", "rival", "$4000 in bank 1, which is switched out", 0x0C),
        ("gb", "handler", "$4000 in bank 2, which is switched in", 0x00),
        ("gb", 0x4000, "$4000 in bank 2, which is switched in", 0x00),
        ("x16", "handler", "$A000 in bank 5, which is switched out", 0xA9),
        ("bbc", "handler", "$2800", 0xA9),
        ("bbc", "rival", "not in memory. It was assembled as:", 0xC8),
    ],
)
def test_the_memory_panel_shows_a_labels_own_bytes(options_for, machine, label, place, first):
    booted = kit.boot("main.asm", **options_for(machine, "returns"))
    booted.run(2)
    if machine == "x16":
        booted.memory[0] = 1
    shown = memory_message(label, booted)
    assert (shown["place"][-len(place) :], shown["bytes"][0]) == (place, first)
