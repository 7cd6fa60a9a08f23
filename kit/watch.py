"""`kit watch`: build and run on every save, and say what changed."""

import gc
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from asm.diagnostics import Diagnostic, count
from asm.errors import KitError
from asm.source import Inputs
from kit import report, terminal
from kit.build import build
from kit.errors import SettingsError, UsageError, diagnostics_of
from kit.project import Options
from kit.report import Report
from kit.watcher import Watcher


@dataclass
class Session:
    targets: Sequence[str]
    options: Options
    frames: int | None
    screenshot: Path | None
    as_json: bool
    last_good: Report | None = None
    builds: int = 0

    def watch(self) -> None:
        with Watcher() as watcher:
            inputs = self.rebuild()
            # What start-up made is here to stay. Collections that skip it are too short to notice.
            gc.freeze()
            gc.enable()
            terminal.say("Watching for saves. Ctrl-C stops.", "dim", stderr=True)
            while True:
                watcher.wait_for_change(inputs)
                inputs = self.rebuild()

    def rebuild(self) -> Inputs:
        started = time.perf_counter()
        inputs: Inputs = {}
        self.builds += 1
        try:
            built = build(self.targets, self.options, inputs)
            terminal.show_build_messages(built.program)
            result = report.run(built, self.frames, self.screenshot)
        except KitError as error:
            # No save can mend a wrong command line.
            wrong_usage = isinstance(error, UsageError) and not isinstance(error, SettingsError)
            if wrong_usage and self.builds == 1:
                raise
            self.show_failure(diagnostics_of(error))
        else:
            self.show_success(result, time.perf_counter() - started)
            self.last_good = result
        return inputs

    def show_success(self, result: Report, seconds: float) -> None:
        changes = report.changes(self.last_good, result) if self.last_good else []
        if self.as_json:
            print(json.dumps(report.as_json(result) | {"changes": changes}), flush=True)
            return
        terminal.say(
            f"\n{time.strftime('%H:%M:%S')} built and run in {seconds * 1000:.0f} ms", "green"
        )
        terminal.show_report(result)
        if self.last_good:
            terminal.say(
                "\n".join(changes) or "no change in the handlers, hazards or picture", "bold"
            )

    def show_failure(self, diagnostics: Sequence[Diagnostic]) -> None:
        errors = count(sum(each.severity == "error" for each in diagnostics), "error")
        kept = "; the last good result stands" if self.last_good else ""
        terminal.say(f"\n{time.strftime('%H:%M:%S')} {errors}{kept}", "red", stderr=True)
        terminal.show_diagnostics(diagnostics)
        if self.as_json:
            result = report.as_json(self.last_good, diagnostics)
            print(json.dumps(result | {"changes": []}), flush=True)
