"""A leaderboard in the terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.analysis.leaderboards.standings import (
    Leaderboard,
    Margin,
    Standing,
    answers_in_words,
    decimals_of,
    ranking_in_words,
    rows_of,
    title_of,
)
from arena.analysis.leaderboards.verdicts import crosstable_caption, verdicts
from arena.cli.terminal import console, table

MAX_ROWS = 200  # an import may have thousands of players
MAX_CROSSED = 12  # bots; a larger crosstable would scroll the ranking away
THREE_RATES_WIDTH = 100  # that real, adjusted and corrected winnings need side by side
CELL_WIDTH = 15  # of a crosstable cell with its interval and padding


def print_leaderboard(board: Leaderboard, briefly: bool = False) -> None:
    """Print a leaderboard. `briefly` fits a first look into one screen."""
    screen = console()
    screen.print(f"{title_of(board)}\n", style="bold")
    if not board.standings:
        screen.print("No table has played its first deals in every rotation yet.")
        return
    screen.print(_standings(board, screen.width))
    if len(board.standings) > MAX_ROWS:
        screen.print(f"... and {len(board.standings) - MAX_ROWS:,} more; --json lists them all.")
    screen.print()
    for line in answers_in_words(board):
        screen.print(line, style="bold")
    if briefly:
        screen.print(f"{ranking_in_words(board)} A range of ranks is too close to call.")
        screen.print(f"This first look played {board.deals:,} deals, and --hands plays more.")
        screen.print("`arena leaderboard` has the details, and who won what from whom.")
        return
    for line in verdicts(board, with_flags=True):
        screen.print(line)
    if not any(board.crosstable.values()):
        return
    if len(board.standings) <= MAX_CROSSED:
        _print_crosstable(board, screen)
    else:
        screen.print(
            "The crosstable is too large to print: `arena report` draws it, and --json has it."
        )


def _print_crosstable(board: Leaderboard, screen: Console) -> None:
    screen.print(f"\n{crosstable_caption(board)} (~ is too close to call)\n", style="bold")
    rows = list(enumerate(board.standings, 1))
    label_width = max(len(standing.bot) for standing in board.standings)
    per_block = max(1, (min(screen.width, 160) - label_width - 5) // CELL_WIDTH)
    for start in range(0, len(rows), per_block):
        if start:
            screen.print()
        screen.print(_crosstable(board, rows[start : start + per_block]))


def _standings(board: Leaderboard, width: int) -> Table:
    rows = rows_of(board)
    left_out = "adjusted ±95%" if board.corrected and width < THREE_RATES_WIDTH else ""
    headers = [header for header in rows[0] if header != left_out]
    grid = table(*(header if header in ("bot", "faults") else f">{header}" for header in headers))
    for row in rows[:MAX_ROWS]:
        grid.add_row(*(row.get(header, "") for header in headers))
    return grid


def _crosstable(board: Leaderboard, columns: list[tuple[int, Standing]]) -> Table:
    """Build some columns of the crosstable. They go by number when a name would not fit."""
    numbered = any(len(standing.bot) > CELL_WIDTH - 2 for standing in board.standings)
    grid = table("", *(f">{number if numbered else each.bot}" for number, each in columns))
    decimals = decimals_of(board)
    for number, (label, margins) in enumerate(board.crosstable.items(), 1):
        cells = (_cell(margins.get(each.bot), decimals) for _, each in columns)
        grid.add_row(f"{number} {label}" if numbered else label, *cells)
    return grid


def _cell(margin: Margin | None, decimals: int) -> Text:
    if margin is None:
        return Text("·", style="dim")
    spread = f" ±{margin.ci95[1] - margin.lead:,.{decimals}f}" if margin.ci95 else ""
    text = f"{margin.lead:+z,.{decimals}f}{spread}"
    if margin.too_close_to_call:
        return Text(f"~{text}", style="dim")
    return Text(text, style="green" if margin.lead > 0 else "red")
