"""What one run of a project's tests showed. The terminal and the JSON are both made from this."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Verdict = Literal["passed", "failed", "skipped"]


@dataclass(frozen=True)
class SourceLine:
    file: str  # from the project's folder, if it is in that
    line: int
    text: str
    reason: str  # "test" for a line of the traceback, or else what happened there


@dataclass(frozen=True)
class Result:
    name: str  # pytest's node id
    verdict: Verdict
    reason: str = ""  # in one line
    details: str = ""
    sources: Sequence[SourceLine] = ()
    screenshot: bytes | None = field(default=None, repr=False)  # a PNG

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "screenshot"}


@dataclass(frozen=True)
class SuiteResult:
    build: int  # the number of the rebuild that was tested
    results: Sequence[Result]
    error: str | None  # why pytest could not run them all
    seconds: float
    failed_before: frozenset[str]

    def having(self, verdict: Verdict) -> list[Result]:
        return [result for result in self.results if result.verdict == verdict]

    @property
    def newly_failing(self) -> list[Result]:
        return [each for each in self.having("failed") if each.name not in self.failed_before]

    @property
    def newly_passing(self) -> list[Result]:
        return [each for each in self.having("passed") if each.name in self.failed_before]

    @property
    def gone(self) -> list[str]:
        """Failures of the last run that this one lacks. A file counts as run if its tests were."""
        names = {
            part for each in self.results for part in (each.name, each.name.partition("::")[0])
        }
        return [] if self.error else sorted(self.failed_before - names)

    @property
    def known_failures(self) -> frozenset[str]:
        """A run that broke off says nothing of the tests that it did not reach."""
        unreached = self.failed_before - {result.name for result in self.results}
        failed = frozenset(result.name for result in self.having("failed"))
        return failed | unreached if self.error else failed

    def as_json(self) -> dict[str, Any]:
        return {
            "build": self.build,
            "passed": len(self.having("passed")),
            "skipped": len(self.having("skipped")),
            "failed": list(map(Result.as_json, self.having("failed"))),
            "newly_failing": [result.name for result in self.newly_failing],
            "newly_passing": [result.name for result in self.newly_passing],
            "gone": self.gone,
            "error": self.error,
            "seconds": round(self.seconds, 3),
        }
