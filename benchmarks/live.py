"""The live page in headless Chromium: its frame rate, the wait after a save, and memory."""

import json
import queue
import re
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import kit
from benchmarks.loop import SAVES
from benchmarks.measure import KIT, Result
from kit.project import samples
from kit.project.pipeline import build

SECONDS = 5
MANY_SAVES, SETTLING_SAVES = 1000, 200

# Notes when the page first has each build's picture and report, and counts the pictures it draws.
LISTEN = """async () => {
  const { on } = await import("./connection.js");
  window.seen = { pictures: 0, picture: {}, result: {} };
  on("picture", (data) => {
    seen.pictures++;
    seen.picture[new Uint32Array(data, 0, 1)[0]] ??= Date.now();
  });
  on("result", ({ build }) => (seen.result[build] ??= Date.now()));
}"""
SHOWN = """async () => {
  const { latest } = await import("./connection.js");
  const isDrawn = document.getElementById("picture").dataset.build == latest.program.build;
  return isDrawn ? latest.program.files.flatMap((file) => file.lines).join("\\n") : "";
}"""


class Watched(NamedTuple):
    sample: str
    process: subprocess.Popen[str]
    reports: queue.Queue[str]
    page: Any
    source: Path
    original: str

    def save(self, number: int) -> None:
        self.source.write_text(f"{self.original}; save {number}\n")


def results() -> Iterator[Result]:
    if not (chromium := shutil.which("chromium")):
        yield Result("the live page", None, "", detail="Chromium is not on the PATH")
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        for sample in samples.folders():
            with watching(browser, sample) as watched:
                yield frame_rate(watched, "frames drawn")
                yield save_to_page(watched)
                watched.page.click("#show-timeline")
                yield frame_rate(watched, "with the timeline")
        with watching(browser, "elite-split", "--no-tests") as watched:
            yield from many_saves(watched)


@contextmanager
def watching(browser: Any, sample: str, *options: str) -> Iterator[Watched]:
    with tempfile.TemporaryDirectory() as name:
        subprocess.run([*KIT, "new", name, "--from", sample], check=True, capture_output=True)
        command = [*KIT, "watch", "--frames", "10", "--json", "--no-browser", *options]
        source, said = build([name], {}).project.sources[0], Path(name, "said.txt")
        with (
            said.open("w") as errors,
            subprocess.Popen(
                command, cwd=name, stdout=subprocess.PIPE, stderr=errors, text=True
            ) as process,
            browser.new_page(viewport={"width": 1366, "height": 768}) as page,
        ):
            try:
                reports: queue.Queue[str] = queue.Queue()
                threading.Thread(target=lambda: list(map(reports.put, process.stdout))).start()
                reports.get()
                page.goto(re.search(r"http\S+", said.read_text())[0])
                page.evaluate(LISTEN)
                page.wait_for_selector("#picture[data-frame]")
                yield Watched(sample, process, reports, page, source, source.read_text())
            finally:
                process.terminate()


def frame_rate(watched: Watched, title: str) -> Result:
    machine = kit.boot(watched.sample)
    machine.run(50)
    true_rate = 100 * machine.model.clocks_per_second / machine.run(100).clocks
    time.sleep(2)
    reading = "[seen.pictures, performance.now() / 1000]"
    first, start = watched.page.evaluate(reading)
    time.sleep(SECONDS)
    last, end = watched.page.evaluate(reading)
    rate = (last - first) / (end - start)
    return Result(f"{watched.sample}: {title}", rate, "/s", detail=f"of {true_rate:.2f}")


def save_to_page(watched: Watched) -> Result:
    waits = []
    for number in range(SAVES):
        time.sleep(0.3)
        start = 1000 * time.time()
        watched.save(number)
        built = json.loads(watched.reports.get())["build"]
        both = f"() => Math.max(seen.picture[{built}], seen.result[{built}])"
        waits.append(watched.page.wait_for_function(both, polling=50).json_value() - start)
    name, worst = f"{watched.sample}: save to picture and report", max(waits)
    detail = f"worst of {SAVES}: {worst:.0f} ms"
    return Result(name, statistics.median(waits), "ms", detail=detail)


def many_saves(watched: Watched) -> Iterator[Result]:
    """Each is built. Every twentieth comes at the end of a burst, and must be the one to stand."""
    sizes, lost = [], 0
    for number in range(MANY_SAVES):
        is_burst = number % 20 == 19
        for pause in range(8 * is_burst):
            watched.save(MANY_SAVES + number + pause)
            time.sleep(pause / 400)
        watched.save(number)
        if not is_burst:
            watched.reports.get()
        else:
            lost += not comes_to_show(watched, number)
            while not watched.reports.empty():
                watched.reports.get()
            sizes.append(megabytes(watched.process))
    early = statistics.median(sizes[SETTLING_SAVES // 20 :][:10])
    late = statistics.median(sizes[-10:])
    detail = f"from {early:.0f} to {late:.0f} MB"
    yield Result(f"growth in {MANY_SAVES:,} saves, with a tab", late - early, "MB", detail=detail)
    yield Result("bursts whose last save did not win", lost, "", detail=f"of {len(sizes)}")


def comes_to_show(watched: Watched, number: int) -> bool:
    for _ in range(100):
        time.sleep(0.05)
        if re.search(rf"(?m)^; save {number}$", watched.page.evaluate(SHOWN)):
            return True
    return False


def megabytes(process: subprocess.Popen[str]) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024
