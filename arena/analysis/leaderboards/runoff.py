"""Instant run-off: drop the last bot, recount without its tables, and so on."""

from collections.abc import Collection, Sequence

from arena.analysis.leaderboards.tally import Tally


def run_off(tally: Tally, ranking: Sequence[int], absent: Collection[int] = ()) -> list[int]:
    """Order the bots by run-off, best first. `ranking` breaks ties, and the `absent` drop first.

    The last count stands once the tables that are left cannot carry another: when they no longer
    link the bots, or are an uneven selection in which some bot has lost half of its hands.
    """
    standing, dropped = sorted(ranking, key=absent.__contains__), []
    tables = list(tally.deals_at)
    hands, contrast = exposure = tally.exposure(tables)
    won, half_the_hands = tally.winnings(tables), hands / 2
    while len(standing) > 2:
        dropped.append(loser := standing.pop())
        gone = [key for key in tables if loser in tally.tables[key]]
        tables = [key for key in tables if loser not in tally.tables[key]]
        lost = tally.exposure(gone)
        hands -= lost.hands
        contrast -= lost.contrast
        won -= tally.winnings(gone)
        remaining = exposure.among(standing)
        thin = not remaining.is_even and any(remaining.hands < half_the_hands[standing])
        if thin or not remaining.is_connected:
            break
        rates = dict(zip(standing, (remaining.correction() @ won[standing]).round(6), strict=True))
        standing.sort(key=lambda bot: (bot in absent, -rates[bot]))
    return standing + dropped[::-1]
