"""Places in the source, and errors, as every command's JSON has them."""

from collections.abc import Sequence
from typing import Any

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.source import Origin


def outcome_json(errors: Sequence[Diagnostic]) -> dict[str, Any]:
    return {"ok": not errors, "errors": list(map(diagnostic_json, errors))}


def source_json(origin: Origin | None) -> dict[str, Any] | None:
    return origin and {"file": origin.file, "line": origin.line, "column": origin.column + 1}


def diagnostic_json(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "source": source_json(diagnostic.origin),
        "text": str(diagnostic),
    }
