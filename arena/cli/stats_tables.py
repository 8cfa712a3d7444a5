"""Playing styles in the terminal."""

from collections import Counter
from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.analysis.tracker.style import CostlySpot, Interval, Rate, Style, header_of, rate_in_words
from arena.cli.common import plain
from arena.cli.terminal import console, table
from arena.games import GAMES
from arena.hands.search.links import command_for

BOTS_SHOWN = 30

_TRACKER_TABLES = (
    ("vpip", "pfr", "three_bet", "fold_to_three_bet"),
    ("cbet", "fold_to_cbet", "aggression_frequency", "aggression_factor"),
    ("went_to_showdown", "won_at_showdown"),
)
_LEGEND = "Sample sizes are in brackets, and ± is a 95% margin."
_SPOTS_LEGEND = """\
A spot's cost is set against folding, or for a fold against calling.
Spots overlap, and ~ marks a cost that may be luck."""


def print_styles(styles: Sequence[Style], db_flag: str = "") -> None:
    screen = console()
    shown = list(zip(_names(styles), styles[:BOTS_SHOWN], strict=False))
    # The tracker's ten rates come first, and then each set of simple ones.
    for rates in sorted(
        {tuple(x.rates) for _, x in shown}, key=lambda x: (x[0] != "vpip", len(x), x)
    ):
        _print_rates(screen, rates, [each for each in shown if tuple(each[1].rates) == rates])
    for name, style in shown:
        _print_results(screen, name, style)
        _print_commands(style.spots, db_flag)
    screen.print(_LEGEND, style="dim")
    if any(style.spots for _, style in shown):
        screen.print(_SPOTS_LEGEND, style="dim")
    for sentence in dict.fromkeys(style.lacking for _, style in shown if style.lacking):
        screen.print(Text(plain(sentence)), style="dim")
    if hidden := len(styles) - len(shown):
        screen.print(f"Not shown: {hidden:,} more with fewer hands. Use --bot NAME or --json.")


def _print_rates(screen: Console, rates: Sequence[str], shown: Sequence[tuple[str, Style]]) -> None:
    for columns in _TRACKER_TABLES if "vpip" in rates else (rates,):
        grid = table("bot", *(f">{header_of(key)}" for key in columns))
        for name, style in shown:
            grid.add_row(name, *(_rate(key, style.rates[key]) for key in columns))
        screen.print(grid, "")


def _names(styles: Sequence[Style]) -> list[str]:
    """Name each style by its label, with its version or game only if that tells it apart."""
    versions = Counter(bot for bot, _ in {(style.bot, style.version) for style in styles})
    games = Counter(bot for bot, _ in {(style.bot, style.game) for style in styles})
    return [
        plain(style.bot)
        + f"@{(style.version or 'imported')[:8]}" * (versions[style.bot] > 1)
        + f" ({style.game})" * (games[style.bot] > 1)
        for style in styles
    ]


def _rate(key: str, rate: Rate) -> Text:
    figure = rate_in_words(key, rate.times, rate.value)
    return Text.assemble(figure, (f" ({rate.chances:,})", "dim"))


def _print_results(screen: Console, name: str, style: Style) -> None:
    screen.print(name, style="bold")
    game = GAMES[style.game]
    grid = table("", ">hands", f">won ({game.short_unit})", f">{game.rate_unit}", ">±")
    by_street = {f"last decision: {street}": each for street, each in style.by_street.items()}
    for parts in ({"all": style.winnings}, style.by_position, by_street, style.by_showdown):
        for part, (hands, won, rate, ci95) in parts.items():
            figures = (f"{hands:,}", f"{won:+z,.1f}", f"{rate:+z,.1f}", _margin(ci95, 1))
            grid.add_row(part, *figures)
    screen.print(grid, "")
    if style.by_street:
        screen.print(_spots(style.spots) if style.spots else "No spot shows a loss.")
        screen.print()


def _print_commands(spots: Sequence[CostlySpot], db_flag: str) -> None:
    """Say how to list each spot's hands. Like other advice, it stays out of a file or pipe."""
    if commands := [command_for(spot.filters) + db_flag for spot in spots if spot.filters]:
        lines = "\n  ".join(map(plain, commands))
        advice = f"To list the hands of these spots:\n  {lines}\n"
        console(stderr=True).print(advice, style="dim", soft_wrap=True)


def _spots(spots: Sequence[CostlySpot]) -> Table:
    grid = table("costliest spots", ">times", ">bb each", ">±", ">bb/100", ">example")
    for spot in spots:
        grid.add_row(
            spot.description,
            f"{spot.times:,}/{spot.chances:,}",
            "~" * spot.may_be_luck + f"{spot.cost_bb:,.2f}",
            _margin(spot.ci95, 2),
            f"{spot.cost_bb_per_100:,.1f}",
            str(spot.example),
            style="dim" if spot.may_be_luck else None,
        )
    return grid


def _margin(ci95: Interval, decimals: int) -> str:
    return f"{(ci95[1] - ci95[0]) / 2:,.{decimals}f}" if ci95 else "?"
