"""What lets a result show as a table, and give a DataFrame, CSV, Markdown and LaTeX."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from os import PathLike
from typing import Any, SupportsIndex, TypeVar, overload

from arena._support.spreadsheet import write_csv
from arena._support.tables import Row, Table
from arena.errors import ArenaError

MAX_ROWS_SHOWN = 200  # on a screen. An export has them all

Item = TypeVar("Item")
File = str | PathLike[str] | None


class Tabular:
    """A result that is a table. A dataclass of simple fields need only inherit this.

    Others write `_data`, for programs, and perhaps `_table`, for people.
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # IPython prefers a dataclass's own `__repr__` to a `_repr_pretty_` that is inherited.
        cls._repr_pretty_ = Tabular._repr_pretty_  # type: ignore[method-assign]

    def _data(self) -> Table:
        """The figures, unrounded and under the names of their fields."""
        dataclass: Any = self
        return Table([flat(asdict(dataclass))])

    def _table(self) -> Table:
        """The figures as people read them."""
        return self._data()

    def to_dataframe(self) -> Any:
        """Make a pandas DataFrame of the unrounded figures."""
        try:
            import pandas
        except ModuleNotFoundError:
            raise ArenaError("A DataFrame needs pandas: pip install pandas") from None
        data = self._data()
        return pandas.DataFrame(list(data.rows), columns=data.header)

    def to_csv(self, path: File = None) -> str:
        """Return the unrounded figures as CSV, and write them to `path` if it is given."""
        data, text = self._data(), io.StringIO()
        write_csv(text, data.header, data.cells())
        return _saved(text.getvalue(), path)

    def to_markdown(self, path: File = None) -> str:
        """Return the table as Markdown, and write it to `path` if that is given."""
        return _saved(self._table().as_markdown(), path)

    def to_latex(self, path: File = None) -> str:
        """Return the table for LaTeX's `booktabs`, and write it to `path` if that is given."""
        return _saved(self._table().as_latex(), path)

    def to_html(self, path: File = None) -> str:
        """Return the table as HTML, and write it to `path` if that is given."""
        html = self._table().as_html().encode("ascii", "xmlcharrefreplace").decode()
        return _saved(html, path)  # in ASCII, since a part of a page cannot name its encoding

    def __str__(self) -> str:
        return self._on_screen().as_text()

    def _repr_html_(self) -> str:
        return self._on_screen().as_html()

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(str(self))

    def _on_screen(self) -> Table:
        table = self._table()
        return _shortened(table, len(table.rows))


class Rows(Tabular, list[Item]):
    """A list that is also a table, and whose slices are too.

    `data` and `shown` turn an item into its row of figures, and into the row that people read.
    """

    def __init__(
        self,
        items: Iterable[Item] = (),
        data: Callable[[Any], Row] = dict,
        shown: Callable[[Any], Row] | None = None,
        columns: Sequence[str] = (),  # of the data, so that an empty list has them too
    ) -> None:
        super().__init__(items)
        self._data_of, self._shown, self._columns = data, shown, columns

    @overload
    def __getitem__(self, index: SupportsIndex) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> "Rows[Item]": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Item | Rows[Item]":
        if isinstance(index, slice):
            return Rows(super().__getitem__(index), self._data_of, self._shown, self._columns)
        return super().__getitem__(index)

    def _data(self) -> Table:
        notes = [] if self else ["There are no rows."]
        return Table(list(map(self._data_of, self)), notes=notes, columns=self._columns)

    def _table(self) -> Table:
        return Table(list(map(self._shown, self))) if self._shown and self else self._data()

    def _on_screen(self) -> Table:
        return _shortened(self[:MAX_ROWS_SHOWN]._table(), len(self))


def flat(fields: Mapping[str, Any]) -> dict[str, object]:
    """Put fields into columns: an interval in two, a dictionary in one a key, a list in one."""
    row: dict[str, object] = {}
    for name, value in fields.items():
        if name.endswith("ci95"):
            row[f"{name}_low"], row[f"{name}_high"] = value or (None, None)
        elif isinstance(value, Mapping):
            row |= flat({f"{name}_{key}": each for key, each in value.items()})
        else:
            row[name] = ", ".join(map(str, value)) if isinstance(value, list | tuple) else value
    return row


def _shortened(table: Table, rows: int) -> Table:
    if rows <= MAX_ROWS_SHOWN:
        return table
    more = f"... and {rows - MAX_ROWS_SHOWN:,} more. to_dataframe() and to_csv() have them all."
    return table._replace(rows=table.rows[:MAX_ROWS_SHOWN], notes=[more, *table.notes])


def _saved(text: str, path: File) -> str:
    if path is not None:
        from arena._support.files import output_file

        with output_file(path) as file:
            file.write(text)
    return text
