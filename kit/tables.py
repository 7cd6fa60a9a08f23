"""Lines up the columns of a table of text."""

from collections.abc import Sequence


def padded(aligns: str, rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each cell as wide as its column. `aligns` has a `<` or a `>` for each column.

    A figure that is cut short to fit is a wrong figure, so columns are as wide as they need.
    """
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{align}{width}" for align, width in zip(aligns, widths, strict=True)]
    return [list(map(format, row, formats)) for row in rows]


def lines(aligns: str, rows: Sequence[Sequence[str]]) -> list[str]:
    return ["  ".join(row).rstrip() for row in padded(aligns, rows)]
