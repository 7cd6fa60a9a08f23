"""Places in the source, and errors, as every command's JSON has them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin
from kit.errors import diagnostics_of


def outcome_json(errors: Sequence[Diagnostic]) -> dict[str, Any]:
    return {"ok": not errors, "errors": list(map(diagnostic_json, errors))}


@contextmanager
def printing_errors(is_wanted: bool) -> Iterator[None]:
    try:
        yield
    except KitError as error:
        if is_wanted:
            print(json.dumps(outcome_json(diagnostics_of(error))), flush=True)
        raise


def source_json(origin: Origin | None) -> dict[str, Any] | None:
    return origin and {"file": origin.file, "line": origin.line, "column": origin.column + 1}


def diagnostic_json(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "source": source_json(diagnostic.origin),
        "text": str(diagnostic),
    }
