"""A leaderboard in the terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.analysis.leaderboards.standings import (
    Interval,
    Leaderboard,
    Margin,
    Standing,
    decimals_of,
)
from arena.analysis.leaderboards.verdicts import crosstable_caption, ranks, verdicts
from arena.cli.terminal import console, table
from arena.games import GAMES

MAX_ROWS = 200  # an import may have thousands of players
MAX_CROSSED = 12  # bots; a larger crosstable would scroll the ranking away
THREE_RATES_WIDTH = 100  # that real, adjusted and corrected winnings need side by side
CELL_WIDTH = 15  # of a crosstable cell with its interval and padding


def print_leaderboard(board: Leaderboard) -> None:
    screen = console()
    size = "heads-up" if _is_heads_up(board) else f"{board.seats}-seat"
    state = "" if board.finished else " so far (unfinished)"
    title = f"{GAMES[board.game].title}, {size} {board.format}, {board.hands:,} hands{state}"
    screen.print(f"Tournament {board.tournament}: {title}\n", style="bold")
    if not board.standings:
        screen.print("No table has played its first deals in every rotation yet.")
        return
    screen.print(_standings(board, screen.width))
    if len(board.standings) > MAX_ROWS:
        screen.print(f"... and {len(board.standings) - MAX_ROWS:,} more; --json lists them all.")
    screen.print()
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


def _is_heads_up(board: Leaderboard) -> bool:
    return board.seats == 2 and not GAMES[board.game].is_banked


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
    rank_of = ranks(board)
    rows = [_figures(standing, GAMES[board.game].rate_unit) for standing in board.standings]
    if board.corrected and width < THREE_RATES_WIDTH:
        rows = [{key: x for key, x in row.items() if key != "adjusted ±95%"} for row in rows]
    if not (GAMES[board.game].is_banked or board.comparison):
        for standing, row in zip(board.standings, rows, strict=True):
            row["run-off"] = str(standing.run_off_rank)
    grid = table(">#", "bot", *(f">{header}" for header in rows[0]), "faults")
    for standing, row in zip(board.standings[:MAX_ROWS], rows, strict=False):
        grid.add_row(rank_of[standing.bot], standing.bot, *row.values(), _faults(standing))
    return grid


def _figures(standing: Standing, unit: str) -> dict[str, str]:
    if finishes := standing.finishes:
        figures = {"mean place ±95%": _with_margin(finishes.mean_place, finishes.ci95, ".2f")}
        if (place := finishes.corrected_place) is not None:
            figures["corrected ±95%"] = _with_margin(place, finishes.corrected_ci95, ".2f")
        return figures | {"wins": f"{finishes.wins:,}", "games": f"{standing.matches:,}"}
    figures = {f"real {unit} ±95%": _with_margin(standing.bb_per_100, standing.ci95)}
    if standing.adjusted_bb_per_100 is not None:
        figures["adjusted ±95%"] = _with_margin(
            standing.adjusted_bb_per_100, standing.adjusted_ci95
        )
    if (rate := standing.corrected_bb_per_100) is not None:
        figures["corrected ±95%"] = _with_margin(rate, standing.corrected_ci95)
    return figures | {"hands": f"{standing.hands:,}"}


def _with_margin(mean: float, ci95: Interval, style: str = "+z,.1f") -> str:
    margin = format(ci95[1] - mean, style).lstrip("+") if ci95 else "?"
    return f"{mean:{style}} {'±' + margin:>6}"


def _faults(standing: Standing) -> str:
    counts = [f"{count:,} {kind}" for kind, count in standing.fault_counts.items()]
    forfeits = f" (matches forfeited: {standing.forfeits:,})" if standing.forfeits else ""
    return (", ".join(counts) or "0") + forfeits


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
