"""The page itself, in headless Chromium."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from kit.live.pictures import Picture, colours_message, pixels_of
from kit.live.web.picture_sender import PictureSender

pytestmark = pytest.mark.dev
playwright = pytest.importorskip("playwright.sync_api", reason="the `dev` extra is not installed")
expect = playwright.expect
expect.set_options(timeout=20_000)

BROWSERS = "chromium", "chromium-browser", "google-chrome"
SHADE = "document.getElementById('picture').getContext('2d').getImageData(9, 9, 1, 1).data[0]"
GAMEPAD = "(pad) => { navigator.getGamepads = () => [null, pad] }"
QUICK_TAP = """(code) => ["keydown", "keyup"].forEach((type) =>
  stage.dispatchEvent(new KeyboardEvent(type, { code, bubbles: true })))"""
LIGHT, DARK, BLACK = 170, 85, 0


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        pytest.skip("Chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))

    def visit(address):
        page.on("request", lambda to: to.url.startswith((address, "data:")) or faults.append(to))
        page.goto(address)
        return page

    yield visit
    page.close()
    assert not faults


@pytest.fixture
def page(watch, visit):
    page = visit(watch.address)
    wait_for_shade(page, LIGHT)
    return page


def wait_for_shade(page, shade):
    page.wait_for_selector("#picture[data-frame]")
    page.wait_for_function(f"() => {SHADE} === {shade}")


def line(page, text):
    return page.locator("#lines .line", has_text=text)


# Noise, runs and repeated rows give LZ4 long literals, and short, long and overlapping copies.
SHOW_PICTURE = """async ([colours, message]) => {
  const { latest, publish } = await import("./connection.js");
  publish("colours", colours);
  publish("picture", Uint8Array.from(message).buffer);
  await new Promise(requestAnimationFrame);
  const { width, height } = latest.screen;
  const copy = new OffscreenCanvas(width, height).getContext("2d");
  copy.imageSmoothingEnabled = false;
  copy.drawImage(picture, 0, 0, width, height);
  return [...copy.getImageData(0, 0, width, height).data].join();
}"""


def test_each_kind_of_picture_is_drawn_exactly(page):
    page.click("#pause")
    expect(page.locator("#run-status")).to_have_text("Paused")
    random = np.random.default_rng(1)
    tables = random.integers(0, 256, (2, 300, 3), np.uint8)
    values = random.integers(0, 256, 4000).repeat(random.choice([1, 1, 1, 3, 90], 4000))
    values = np.append(random.integers(0, 256, 400), values)[: 20 * 80].reshape(20, 80)
    values = np.tile(values, (2, 1))
    doubled = np.dstack([tables[0][values], values]).astype(np.uint8).repeat(2, 0).repeat(2, 1)
    for pixels, used, expected in [
        (values.astype(np.uint8), tables, tables[:, values].swapaxes(0, 1)),
        (values.astype(np.uint16) + 40, tables[:1], tables[0][values + 40]),
        (doubled, [], doubled[..., :3]),
        (tables, [], tables),  # which packing would not shorten
        (tables[1][values], [], tables[1][values]),
    ]:
        message = list(PictureSender().message(Picture(1, 0, pixels_of(pixels, None))))
        shown = page.evaluate(SHOW_PICTURE, [colours_message(used), message])
        rgba = np.array(shown.split(","), np.uint8).reshape(-1, 4)
        assert np.array_equal(rgba[:, :3], expected.reshape(-1, 3))


def test_a_save_changes_the_picture_and_the_figures(watch, page):
    expect(line(page, "ld a, SHADE").locator(".cycles")).to_have_text("8")
    watch.save("ld a, SHADE", "ld a, SHADE + 1\n    ld b, 1")
    wait_for_shade(page, DARK)
    expect(page.locator("#handlers td.changed").first).to_have_text("72" + "64")
    expect(page.locator("#changes")).to_contain_text("VBlank 64 \u2192 72 cycles")
    expect(line(page, "ld b, 1").locator(".cycles")).to_have_text("8")
    expect(page.locator("#hazards")).to_contain_text("BGP changed the rest of a line")
    box = page.locator("#picture").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(160 / 144, abs=0.005)


def test_an_error_shows_over_the_last_picture_until_it_is_mended(watch, page):
    watch.save("ld a, SHADE", "ld a, SHAED ; <b>bold</b>")
    expect(page.locator("#errors")).to_contain_text("main.asm:19")
    expect(page.locator("#errors .culprit")).to_contain_text("ld a, SHAED ; <b>bold</b>")
    expect(page.locator("#old-source")).to_be_visible()
    assert page.evaluate(SHADE) == LIGHT
    page.get_by_role("button", name="Hide").click()
    expect(page.locator("#errors")).to_be_hidden()
    page.get_by_role("button", name="Show errors").click()
    expect(page.locator("#errors")).to_be_visible()
    watch.save("EQU 1", "EQU 2")
    expect(page.locator("#errors")).to_be_hidden()
    wait_for_shade(page, DARK)


def test_a_narrow_page_shows_what_has_failed_and_what_is_out_of_date(watch, page):
    page.set_viewport_size({"width": 900, "height": 768})
    line(page, "rra").locator(".number").click()
    page.locator("#inspector").scroll_into_view_if_needed()
    expect(page.locator("#run-status")).to_contain_text("Stopped")
    watch.save("    rra", "    db $D3")
    for each in "#errors", "#build-status.bad", "#run-status.bad", "#pause", "[data-do=out]":
        expect(page.locator(each)).to_be_in_viewport()
    expect(page.locator("#breakpoint-count")).to_have_text("1 lost")
    expect(page.locator("#handlers .stale-note")).to_contain_text("the last save failed")
    assert page.locator("#handlers a").count() == 0
    watch.save("Idle:", 'WARN "look"\nIdle:')
    expect(page.locator("#changes")).to_have_text("new: warning: look")
    expect(page.locator("#run-status")).to_have_text("Stopped: main.asm:19")
    assert page.locator(".stale").count() == 0


def test_a_shortcut_presses_none_of_the_machines_keys(page):
    page.evaluate("() => { sent = []; WebSocket.prototype.send = (text) => sent.push(text) }")
    for key in "x", "ShiftRight", "Alt", "KeyF", "ShiftLeft", "KeyZ":
        page.keyboard.down(key)
    page.keyboard.up("Alt")
    page.keyboard.down("KeyZ")  # as it repeats
    requests = [each for each in map(json.loads, page.evaluate("sent")) if each["do"] != "drawn"]
    assert requests[2:] == [{"do": "keys", "held": ["KeyX"]}, {"do": "back", "unit": "frame"}]


def test_the_program_reads_the_keyboard_and_a_gamepad(page):
    page.keyboard.down("x")
    wait_for_shade(page, BLACK)
    page.keyboard.up("x")
    wait_for_shade(page, LIGHT)
    page.evaluate(GAMEPAD, {"buttons": [{"pressed": True}], "axes": []})
    wait_for_shade(page, BLACK)


def test_a_breakpoint_stops_steps_back_and_survives_a_save(watch, page):
    current, status = page.locator("#lines .current"), page.locator("#run-status")
    line(page, "ldh [$FF47], a").locator(".number").click()
    expect(status).to_have_text("Stopped: main.asm:23")
    expect(current).to_contain_text("ldh [$FF47], a")
    stopped = page.locator("#cpu").text_content(), page.locator("#position").text_content()
    page.get_by_label("Back an instruction").click()
    expect(current).to_contain_text("jr c, Paint")
    page.keyboard.press("Alt+KeyI")
    expect(page.locator("#position")).to_have_text(stopped[1])
    expect(page.locator("#cpu")).to_have_text(stopped[0])
    watch.save("Idle:", "    nop\n    nop\nIdle:")
    expect(status).to_have_text("Stopped: main.asm:25")
    page.locator("#lines .breakpoint .number").click()
    page.click("#pause")
    expect(status).to_contain_text("Running")


def test_writes_the_beam_and_memory_can_be_asked_for_by_name(page):
    def submit(panel, text):
        page.click(f"[aria-controls={panel}]")
        page.fill(f"#{panel} [name=text]", text)
        page.press(f"#{panel} [name=text]", "Enter")

    submit("memory", "Strt")
    expect(page.locator("#refusal")).to_contain_text("did you mean 'Start'")
    submit("memory", "Start")
    expect(page.locator("#bytes")).to_contain_text("0150  3E 10 E0 00")
    page.click("[aria-controls=breakpoints]")
    page.select_option("#breakpoints select", "write")
    submit("breakpoints", "BGP")
    expect(page.locator("#run-status")).to_have_text("Stopped: write to BGP of $01 main.asm:23")
    page.select_option("#breakpoints select", "beam")
    submit("breakpoints", "1, 200")
    page.click("#pause")
    expect(page.locator("#position")).to_contain_text("line 1, clock 200")
    wait_for_shade(page, LIGHT // 3)


def test_a_condition_an_edit_and_a_run_back_to_a_write(page):
    current, status = page.locator("#lines .current"), page.locator("#run-status")
    page.click("[aria-controls=breakpoints]")
    page.fill("#breakpoints [name=text]", "Paint")
    page.fill("#breakpoints [name=when]", "a == SHADE && frame > 5")
    page.press("#breakpoints [name=text]", "Enter")
    expect(status).to_have_text("Stopped: Paint main.asm:23")
    page.click("[aria-controls=stack]")
    expect(page.locator("#stack code")).to_have_text(["VBlank", "interrupt: VBlank", "Idle"])
    page.locator("#cpu .register", has_text=re.compile("^a")).locator(".editable").click()
    page.keyboard.type("2\n")
    expect(page.locator("#edited")).to_be_visible()
    page.keyboard.press("Alt+KeyU")
    expect(current).to_contain_text("jr Idle")
    page.click("[aria-controls=watches]")
    page.fill("#watches [name=text]", "BGP")
    page.press("#watches [name=text]", "Enter")
    expect(page.locator("#watch-list")).to_contain_text("2 at $FF47")
    page.get_by_text("Last write").click()
    expect(status).to_have_text("Stopped: write to BGP of $02 main.asm:23")
    page.click("#show-code")
    expect(page.locator("#instructions .current code")).to_have_text("ldh [BGP],a")
    page.keyboard.press("Alt+Shift+KeyR")
    expect(current).to_contain_text("jp Start")


def test_a_double_click_runs_the_beam_there_once(page):
    line(page, "Idle:").first.locator(".number").click(modifiers=["Shift"])
    expect(page.locator("#run-status")).to_contain_text("Stopped: main.asm:14")
    page.dblclick("#overlay")
    expect(page.locator("#position")).to_contain_text(re.compile("line 7[12]"))
    page.click("#pause")
    expect(page.locator("#run-status")).to_contain_text("frames a second")
    line(page, "Paint:").locator(".number").click()
    expect(page.locator("#refusal")).to_have_text("line 22 makes no instruction, so it is on 23")


def test_a_mark_of_the_timeline_tells_of_its_write_and_leads_to_its_line(page):
    page.click("#show-timeline")
    expect(page.locator("#legend")).to_contain_text("BGP")
    box = page.locator("#overlay").bounding_box()
    place = {"x": box["width"] * 84 / 456, "y": box["height"] * 144.5 / 154}
    page.hover("#overlay", position=place)
    expect(page.locator("#tip")).to_have_text(
        re.compile(r"BGP = \$01line 144, clock \d+.*main.asm:23")
    )
    page.click("#overlay", position=place)
    expect(page.locator("#lines .chosen")).to_contain_text("ldh [$FF47], a")


def test_a_comment_and_a_tests_message_stay_text(start, save, visit):
    save("test_it.py", "def test_it():\n    assert False, '<script>window.hacked = 1</script>'")
    page = visit(start("--no-browser").address)
    expect(line(page, "ld a, $10")).to_contain_text(
        "; <script>window.hacked = 1</script><img src=x"
    )
    expect(page.locator("#tests")).to_contain_text(
        "<script>window.hacked = 1</script>", timeout=60_000
    )
    assert page.locator("main script, main img:not(#sheet-picture)").count() == 0
    assert page.evaluate("window.hacked") is None


def test_a_failed_test_leads_to_its_lines_and_its_picture(start, save, visit):
    save("test_it.py", "def test_it(machine):\n    assert machine.run(5).hazards == []")
    page = visit(start("--no-browser", "--no-slack").address)
    page.click("[aria-controls=tests]")
    expect(page.locator("#tests")).to_contain_text("VBlank returned with F changed", timeout=60_000)
    assert page.locator("#tests img").evaluate("(image) => image.naturalWidth") == 160
    for place, text in ("test_it.py:2", "hazards == []"), ("main.asm:24", "reti"):
        page.get_by_role("link", name=place).click()
        expect(page.locator("#lines .chosen")).to_contain_text(text)


def frame_of(page):
    return int(page.get_attribute("#picture", "data-frame"))


def pause(page):
    """Gives the place that it stops at."""
    page.click("#pause")
    expect(page.locator("#position")).to_contain_text("line")
    return page.text_content("#position")


def test_a_sample_is_played_edited_and_made_into_a_test(command, start_in, visit):
    assert command("new", "game", "--from", "elite-overlays").returncode == 0
    page = visit(start_in("game", "--no-browser", "--no-tests", "--no-slack").address)
    page.wait_for_selector("#picture[data-frame]")
    page.click("[aria-controls=breakpoints]")
    for key, label in ("Space", "docked.in_hangar"), ("l", "flight.flying"):
        page.fill("#break-form input", label)
        page.press("#break-form input", "Enter")
        page.keyboard.down(key)
        expect(page.locator("#run-status")).to_contain_text(f"Stopped: {label}")
        page.keyboard.up(key)
        page.get_by_role("button", name="Remove").click()
        page.click("#pause")
        expect(page.locator("#run-status")).to_contain_text("Running")
    page.wait_for_function(f"() => picture.dataset.frame > {frame_of(page) + 12}")
    frame = pause(page).partition(",")[0]
    before = page.evaluate("picture.toDataURL()")

    source = Path("game/stardust.asm")
    source.write_text(source.read_text().replace("STARS = 20", "STARS = 10"))
    expect(page.locator("#changes")).to_contain_text("the picture changed")
    expect(page.locator("#comparison")).to_contain_text(re.compile(r"flip_star \S+ . \S+ clocks a"))
    expect(page.locator("#picture")).to_have_attribute("data-build", "2")
    expect(page.locator("#position")).to_contain_text(f"{frame},")
    expect(page.locator("#run-status")).to_have_text("Paused")
    assert page.evaluate("picture.toDataURL()") != before
    page.get_by_role("tab", name="flight.asm").click()
    expect(line(page, "JSR move_stars").locator(".cycles")).to_have_text("6")

    page.fill("#keep-form input", "in flight")
    page.click("#keep")
    expect(page.locator("#scene")).to_contain_text("in_flight")
    check = f"\n    assert machine.frame == 50 + {frame_of(page)}\n"
    test = page.text_content("#kept pre").replace("): assert", "):\n    assert") + check
    Path("game/test_flight.py").write_text(test)
    tested = subprocess.run(
        [sys.executable, "-m", "pytest", "game/test_flight.py"], capture_output=True
    )
    assert tested.returncode == 0, tested.stdout


def test_a_gamepad_is_recorded_and_a_pin_and_a_scene_are_returned_to(watch, page):
    page.evaluate(GAMEPAD, {"buttons": [{"pressed": True}], "axes": [-1, 0]})
    wait_for_shade(page, BLACK)
    place, frame = pause(page), frame_of(page)
    page.click("#pin")
    page.click("#keep")
    expect(page.locator("#kept")).to_contain_text("scenes/played_1.py")
    assert 'machine.press("A", "LEFT", frames=' in Path("scenes/played_1.py").read_text()
    page.evaluate(GAMEPAD, None)
    page.click("#pause")
    wait_for_shade(page, LIGHT)
    assert pause(page) != place
    watch.save("ld a, 3", "ld a, 2")
    wait_for_shade(page, DARK)
    expect(page.locator("#position")).to_have_text(place)
    page.click("#forget")
    expect(page.locator("#returns")).to_have_text("Recording: saves return here")
    page.select_option("#scene", "played_1")
    expect(page.locator("#returns")).to_contain_text("Press a key")
    assert [watch.report()["first_frame"] for _ in range(2)] == [0, frame]


def test_a_hazard_met_in_play_is_listed_and_a_click_goes_back_to_it(watch, page):
    late = "    call Late\n    ld a, 3\n"
    routine = (
        "MACRO poke\nld [$9800], a\nENDM\nLate: ldh a, [$FF41]\ncpl\nand 3\njr nz, Late\npoke\nret"
    )
    watch.source.write_text(watch.source.read_text().replace("    ld a, 3\n", late) + routine)
    expect(page.locator("#picture")).to_have_attribute("data-build", "2")
    page.wait_for_function("() => picture.dataset.frame > 10")
    page.click("[aria-controls=hazards]")
    expect(page.locator("#hazards")).not_to_contain_text("lost-write")
    page.evaluate(QUICK_TAP, "KeyX")
    found = page.locator("#hazards .finding", has_text="lost-write")
    expect(found).to_contain_text("called at main.asm:33")
    found.get_by_role("link", name="go to frame").click()
    expect(page.locator("#lines .current")).to_contain_text("ld [$9800], a")
    watch.source.write_text(watch.source.read_text().replace("jr nz, Late", "jr z, Late"))
    expect(page.locator("#changes span").first).to_have_text("lost-write 2 \u2192 0")


def test_slack_and_the_main_loop_are_shown(start, visit):
    page = visit(start("--no-browser", "--no-tests").address)
    # The table is redrawn as the machine runs, so `click` may never find the link at rest.
    page.locator("#handlers .slack a").dispatch_event("click")
    expect(page.locator("#slack")).to_contain_text(re.compile(r"VBlank.*could come.*If any later"))
    expect(page.locator("#slack .verdict summary")).to_contain_text(re.compile("Safe by|Unknown"))
    page.click("[aria-controls=timing]")
    page.fill("#time-form input", "VBlank..Paint")
    page.press("#time-form input", "Enter")
    expect(page.locator("#timed")).to_contain_text("on line 144, and ends on line 144.")
    page.locator("#loop-hint").get_by_role("link", name="Idle").click()
    expect(page.locator("#timed")).to_contain_text("Period: 70224 clocks")
    page.hover("#graph", position={"x": 1, "y": 30})
    expect(page.locator("#graph-caption")).to_contain_text(re.compile(r"^Frame \d+:"))
    frame = re.match(r"Frame (\d+):", page.text_content("#graph-caption"))[1]
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#position")).to_contain_text(f"frame {frame},")
    expect(page.locator("#lines .current")).to_contain_text("halt")


def test_the_video_tab_and_a_pixels_explanation_lead_to_the_source(page):
    latest = "async (topic) => (await import('./connection.js')).latest[topic] ?? null"
    assert page.evaluate(latest, "video") is None
    page.get_by_role("tab", name="Video").click()
    page.get_by_role("button", name="Palettes").click()
    page.wait_for_selector("#video[data-view=Palettes]")
    page.hover("#sheet", position={"x": 5, "y": 5})
    expect(page.locator("#explanation-text")).to_have_text("Colour 0 of BGP: shade 1")
    page.click("#pause")
    page.hover("#overlay", position={"x": 5, "y": 5})
    expect(page.locator("#explanation-text")).to_contain_text(
        "Background: tile $00 at column 0, row 0"
    )
    page.click("#overlay", position={"x": 5, "y": 5})  # which holds the card
    palette = page.locator("#explanation-lines tr", has_text="BGP = $01")
    palette.get_by_text("main.asm:23").click()
    expect(page.locator("#lines .chosen")).to_contain_text("ldh [$FF47], a")
    page.click("#pause")
    expect(page.locator("#explanation")).to_be_hidden()


def test_the_shared_report_stands_alone_and_keeps_text_as_text(project, command, visit):
    assert command("run", "--html", "report.html").returncode == 0
    page = visit(Path("report.html").resolve().as_uri())
    expect(page.locator("#line-0-8")).to_contain_text("; <script>window.hacked = 1</script>")
    expect(page.locator("#line-0-19 .cycles")).to_have_text("8")
    assert page.evaluate("[...document.images].map((each) => each.naturalWidth > 0)") == [True] * 2
    assert page.evaluate("window.hacked") is None


# Taps whatever is sent to the speaker.
TAP = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (to) {
  if (to instanceof AudioDestinationNode)
    connect.call(this, (window.tap = new AnalyserNode(this.context, { fftSize: 8192 })));
  return connect.call(this, to);
};
window.pitch = () => {
  const levels = new Float32Array(4096);
  tap.smoothingTimeConstant = 0;
  tap.getFloatFrequencyData(levels);
  const loudest = Math.max(...levels);
  return loudest < -90 ? 0 : Math.round((levels.indexOf(loudest) * 48000) / 8192 / 20) * 20;
};
"""
TONE = """
ORG &2000 : SEI : LDA #&FF : STA &FE43
FOR byte, 0, 2
    LDA #EVAL("&" + MID$("CC11D0", 2 * byte + 1, 2)) : STA &FE4F
    LDA #0 : STA &FE40 : NOP : NOP : NOP : NOP : LDA #8 : STA &FE40
NEXT
.idle JMP idle
"""
# Ten minutes of a sine, from a server whose clock is fast or slow, and whose frames are uneven.
TEN_MINUTES = """async ([drift, stall]) => {
  const { SoundQueue } = await import("./sound_queue.js");
  const queue = new SoundQueue(), outputs = [new Float32Array(128), new Float32Array(128)];
  const sine = (_, at) => 16384 * Math.sin(((at >> 1) * Math.PI) / 240);
  const frame = Int16Array.from({ length: 1920 }, sine);
  const due = (count) => (count * 960) / drift + ((count * 7919) % 960) + (count === 9000) * stall;
  let [frames, last, steepest, longest] = [0, 0, 0, 0];
  for (let now = 0; now < 600 * 48000; now += 128) {
    for (; due(frames) <= now; frames++) queue.add(frame);
    queue.fill(outputs);
    for (const level of outputs[0])
      [steepest, last] = [Math.max(steepest, Math.abs(level - last)), level];
    longest = Math.max(longest, queue.waiting);
  }
  return [steepest, queue.gaps, longest / 48];
}"""


def test_the_page_plays_a_tone_unless_it_is_paused_muted_or_off(save, start_in, visit):
    save("kit.toml", 'machine = "bbc"\ndialect = "beebasm"\nsources = ["main.asm"]')
    save("main.asm", TONE)
    page = visit(start_in("--no-browser", "--no-tests", "--no-slack").address)
    page.evaluate(f"() => {{ {TAP} }}")
    page.get_by_role("tab", name="Sound").click()
    for switch in "#pause", "[aria-label='Mute channel 1']", "#hear":
        page.wait_for_function("() => window.tap && pitch() === 440")
        page.click(switch)
        page.wait_for_function("() => pitch() === 0")
        page.click(switch)
    expect(page.locator("#sound-status")).to_contain_text("ms behind")


@pytest.mark.parametrize(("drift", "stall", "gaps"), [(1.001, 0, 0), (0.999, 2400, 1)])
def test_sound_neither_drifts_nor_clicks(page, drift, stall, gaps):
    steepest, found_gaps, milliseconds = page.evaluate(TEN_MINUTES, [drift, stall])
    assert steepest < 0.01  # the sine's own is 0.0065
    assert found_gaps == gaps
    assert milliseconds < 60
