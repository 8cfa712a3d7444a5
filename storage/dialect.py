"""The pieces of SQL text that SQLite and PostgreSQL word differently.

The rest of a query for a `Browser` is SQL that both understand, with `$name` for each value.
"""

from typing import NamedTuple


class Dialect(NamedTuple):
    """One database's wording. Each `{}` is filled with `str.format`."""

    join: str  # an inner join that reads its left side first
    among: str  # follows an expression: whether it is in the list that is the value {}
    numbers: str  # the table {1}, whose column `value` has the integers of the JSON array {0}
    has_pattern: str  # whether the text {0} contains {1}, which may have classes such as [ab]
    joined: str  # an aggregate: the values of {} in one string, with commas between them
    by_key: str  # follows a table's name, so that it is read in the order of its primary key
    in_key_order: str  # orders by {} rows that SQLite already reads in that order, and would sort
    row_id: str  # the column that orders a table's rows as they were inserted


SQLITE = Dialect(
    join="CROSS JOIN",
    among="IN (SELECT value FROM json_each({}))",
    numbers="json_each({}) AS {}",
    has_pattern="{} GLOB '*{}*'",
    joined="group_concat({})",
    by_key="NOT INDEXED",
    in_key_order="",
    row_id="rowid",
)
POSTGRES = Dialect(
    join="JOIN",
    among="= ANY({})",
    numbers="unnest(translate({}, '[]', '{{}}')::bigint[]) AS {}(value)",
    has_pattern="{} ~ '{}'",
    joined="string_agg({}::text, ',')",
    by_key="",
    in_key_order="ORDER BY {}",
    row_id="ctid",
)
