"""Routines, spans and loops as JSON."""

from dataclasses import asdict
from typing import Any

from kit.analysis.call_tree import Callee, Comparison
from kit.analysis.loops.loop import Loop
from kit.analysis.timed import Routine, Span
from kit.analysis.timing import ENDINGS, Stats
from kit.reports.diagnostics_json import source_json


def stats_json(spread: Stats) -> dict[str, Any]:
    mean = round(spread.mean, 3)
    return {"min": spread.min, "max": spread.max, "mean": mean, "approximate": spread.approximate}


def loop_json(loop: Loop, comparison: Comparison) -> dict[str, Any]:
    return {
        "name": loop.name,
        "processor": loop.processor,
        "count": loop.count,
        **{name: stats_json(getattr(loop, name)) for name in ("period", "busy", "frames")},
        "pace": round(loop.pace, 3),
        "usual_frames": loop.usual_frames,
        "dropped": len(loop.dropped),
        "dropped_frames": [each.frame for each in loop.dropped],
        **_comparison_json(asdict(loop.worst), asdict(loop.usual), comparison),
        "passes": [dict(vars(each)) for each in loop.passes],
    }


def activations_json(timed: Routine | Span, comparison: Comparison) -> dict[str, Any]:
    keys = "cycles", "elapsed", "frame", "line", "end_line"
    worst, usual = (
        {key: getattr(each, key) for key in keys} for each in (timed.worst, timed.usual)
    )
    return {
        **{key: getattr(timed, key) for key in ("name", "processor", "count", *ENDINGS)},
        "start_lines": sorted(timed.lines),
        "end_lines": sorted(timed.end_lines),
        **_comparison_json(worst, usual, comparison),
    }


def span_json(span: Span, comparison: Comparison) -> dict[str, Any]:
    figures = {name: stats_json(getattr(span, name)) for name in ("cycles", "elapsed")}
    return activations_json(span, comparison) | figures


def _comparison_json(
    worst: dict[str, Any], usual: dict[str, Any], comparison: Comparison
) -> dict[str, Any]:
    return {
        "worst": worst | {"callees": _callees_json(comparison.worst.root)},
        "usual": usual | {"callees": _callees_json(comparison.usual.root)},
        "differences": [
            each._asdict() | {"source": source_json(each.source)} for each in comparison.lines
        ],
    }


def _callees_json(caller: Callee) -> list[dict[str, Any]]:
    return [vars(each) | {"callees": _callees_json(each)} for each in caller.callees]
