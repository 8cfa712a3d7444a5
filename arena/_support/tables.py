"""A table for people to read, as text, HTML, Markdown or LaTeX. Its text stays text in each."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from arena._support.printing import Figure, cell_text, in_columns, is_number

Row = Mapping[str, object]

_FLOATS = ".6g"
# An underscore inside a word is no emphasis, and `bb_per_100` reads better as it is.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[*`'"}  # which `\\` or a ligature would take
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"±": r"$\pm$", "–": "--"}
)


class Table(NamedTuple):
    rows: Sequence[Row]  # a row may lack some columns
    title: str = ""
    notes: Sequence[str] = ()  # sentences that go below it
    columns: Sequence[str] = ()  # needed only if there may be no rows

    @property
    def header(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *(name for row in self.rows for name in row)]))

    def cells(self) -> list[list[object]]:
        header = self.header
        return [[_simple(row.get(name)) for name in header] for row in self.rows]

    def as_text(self) -> str:
        grid = in_columns(self.header, self.cells(), _FLOATS) if self.header else ()
        parts = (_text(self.title), "\n".join(grid), "\n".join(map(_text, self.notes)))
        return "\n\n".join(filter(None, parts))

    def as_html(self) -> str:
        sides = self._sides("left", "right")

        def line(tag: str, row: Iterable[str]) -> str:
            cells = (
                f'<{tag} style="text-align: {side}; white-space: pre">{text}</{tag}>'
                for text, side in zip(row, sides, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        header, *rows = self._written(lambda value: escape(_text(value)))
        lines = [
            '<div class="tex2jax_ignore mathjax_ignore">',  # or a notebook reads $ as mathematics
            *([f"<p><b>{escape(_text(self.title))}</b></p>"] if self.title else []),
            f'<table class="dataframe"><thead>{line("th", header)}</thead><tbody>',
            *(line("td", row) for row in rows),
            "</tbody></table>",
            *(f"<p>{escape(_text(note))}</p>" for note in self.notes),
            "</div>",
        ]
        return "\n".join(lines) + "\n"

    def as_markdown(self) -> str:
        header, *rows = self._written(_in_markdown)
        lines = [header, self._sides(":--", "--:"), *rows] if header else []
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def as_latex(self) -> str:
        header, *rows = (" & ".join(row) + r" \\" for row in self._written(_in_latex))
        begin = rf"\begin{{tabular}}{{{''.join(self._sides('l', 'r')) or 'l'}}}"
        lines = [begin, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
        return "\n".join(lines) + "\n"

    def _written(self, write: Callable[[object], str]) -> list[list[str]]:
        """Write the header, and then each row."""
        rows: list[Sequence[object]] = [self.header, *self.cells()]
        return [list(map(write, row)) for row in rows]

    def _sides(self, of_text: str, of_numbers: str) -> list[str]:
        columns = ((row.get(name) for row in self.rows) for name in self.header)
        return [of_numbers if any(map(is_number, column)) else of_text for column in columns]


def with_margin(mean: float, ci95: Sequence[float] | None, style: str = "+z,.1f") -> Figure:
    """Write an estimate with half the width of its interval, as in `+12.5 ±3.1`."""
    margin = format(ci95[1] - mean, style).lstrip("+") if ci95 else "?"
    return Figure(f"{mean:{style}} {'±' + margin:>6}")


def _simple(value: object) -> object:
    """Turn whatever else a query may give, such as bytes or a date, into text or a float."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, bytes):
        return value.hex()
    return Figure(value) if hasattr(value, "__float__") else str(value)


def _text(value: object) -> str:
    return cell_text(value, _FLOATS)


def _unpadded(value: object) -> str:
    return " ".join(_text(value).split())


def _in_markdown(value: object) -> str:
    return escape(_MARKDOWN_SIGNS.sub(r"\\\g<0>", _unpadded(value)), quote=False)


def _in_latex(value: object) -> str:
    text = _unpadded(value)
    if is_number(value):
        return re.sub(r"^-", "$-$", text.translate(_LATEX_SIGNS))
    return "-{}".join(part.translate(_LATEX_SIGNS) for part in re.split("-(?=-)", text))
