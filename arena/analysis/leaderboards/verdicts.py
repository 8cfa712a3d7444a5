"""What a leaderboard comes to, in words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from arena.analysis.leaderboards.standings import (
    Finding,
    Interval,
    Leaderboard,
    has_one_answer,
    ranking_in_words,
    stopping_in_words,
    tokens_in_words,
)
from arena.games import GAMES

MAX_NAMED = 6  # in one sentence

_FINDINGS = {
    "better": "{a} is better than {b}.",
    "worse": "{a} is worse than {b}.",
    "within margin": "{a} is within {margin:g} {unit} of {b}.",
    "undecided": "Undecided: {a} and {b} are too close to call.",
}


def verdicts(board: Leaderboard, with_flags: bool = False) -> Iterator[str]:
    """Say what a leaderboard with standings comes to. Only a terminal's reader can use flags."""
    if board.comparison:
        yield from comparison_in_words(board.pairs or [board.comparison], board.game)
        yield "Only the hands behind the verdict count, and the intervals allow for stopping early."
        yield from tokens_in_words(board.tokens)
        return
    first, freezeout = board.standings[0], board.measure == "place"
    by_pairs = board.ranked_by == "head-to-head"  # then its answer has said who comes first
    yield from [ranking_in_words(board)] if by_pairs else _first_place(board, with_flags)
    yield from stopping_in_words(board)
    game = GAMES[board.game] if board.game and not freezeout else None  # an import may mix games
    if game and not (game.has_luck_terms or game.is_banked):
        yield f"Luck is not measured in {game.title}, so there are no adjusted winnings."
    if _crosstable_disagrees(board):
        hint = ": see --rank-by head-to-head" * with_flags
        yield f"Head to head has the luck taken out, unlike the crosstable{hint}."
    contenders = set() if by_pairs else {first.bot, *first.too_close_to_call}
    if any(row.too_close_to_call for row in board.standings if row.bot not in contenders):
        yield "A range of ranks marks bots that are too close to call."
    if (survivor := board.run_off[0]) != first.bot and not by_pairs:
        margin = board.crosstable[survivor].get(first.bot)
        clear = margin and margin.lead > 0 and not margin.too_close_to_call
        if board.corrected and survivor in first.too_close_to_call:
            clear = False  # the few tables that they shared are no fair sample of the field
        yield f"{survivor} tops the instant run-off" + ("." if clear else ", but that may be luck.")
    if absent := [row.bot for row in board.standings if row.forfeits == row.matches]:
        did = "stood" if GAMES[board.game].is_banked else "checked and folded"
        yield f"{_listed(*absent)} forfeited every match, and so mostly {did}."
    if board.corrected and not by_pairs:
        yield "Not everyone met the same opponents, and the ranking is corrected for that."
    if not board.finished and board.deals > 1 and _lacks_intervals(board):
        yield "A bot cannot be told from others until it has played in more than one seating."
    if board.is_thin:
        yield f"With so few {'games' if freezeout else 'deals'}, the intervals may be too narrow."
    yield from tokens_in_words(board.tokens)


def _first_place(board: Leaderboard, with_flags: bool) -> Iterator[str]:
    """Say who comes first by winnings or by place, and what ranks the table."""
    first = board.standings[0]
    rivals = _listed(first.bot, *first.too_close_to_call)
    if board.wins_most and board.wins_most.copies and not board.wins_most.too_close_to_call:
        yield f"{rivals} are copies, and share first place."
    elif first.too_close_to_call and (best := _adjusted_best(board)):
        hint = ": see --rank-by adjusted" * with_flags
        if has_one_answer(board):
            yield f"Ranked by real winnings, which are still too close to call{hint}."
        else:
            yield f"Ranked by real winnings, which are too close to call between {rivals}."
            yield f"With the luck taken out, {best} wins most{hint}."
        return
    elif first.too_close_to_call:
        yield f"First place is too close to call between {rivals}."
    elif len(board.standings) > 1:
        leads = "comes first" if board.finished else "is ahead so far"
        yield f"{first.bot} {leads}" + ("." if board.is_thin else ", by more than luck explains.")
    yield ranking_in_words(board)


def _crosstable_disagrees(board: Leaderboard) -> bool:
    """Say whether the bot that is best head to head lost to a rival before luck was taken out."""
    if not (best := board.head_to_head) or board.measure == board.surest_measure:
        return False
    margins = board.crosstable[best.bot].items()  # within its own tier, it loses to some anyway
    return any(margin.lead < 0 for rival, margin in margins if rival not in best.tiers[0])


def comparison_in_words(pairs: Sequence[Finding], game: str) -> list[str]:
    """Put a comparison into words: its verdict, and then its figures, a line each."""
    if len(pairs) > 1 and not pairs[0].forfeited:
        return list(_ranking_in_words(pairs, game))
    return [_finding_in_words(pairs[0], game), *_lead_in_words(pairs[0], game)]


def versions_in(pairs: Sequence[Finding]) -> list[str]:
    """List the versions in the order of their pairs, which for more than two is best first."""
    return list(dict.fromkeys(label for pair in pairs for label in (pair.a, pair.b)))


def _ranking_in_words(pairs: Sequence[Finding], game: str) -> Iterator[str]:
    first, versions, unit = pairs[0], versions_in(pairs), GAMES[game].rate_unit
    of_the_best = pairs[: len(versions) - 1]
    if rivals := [pair.b for pair in of_the_best if pair.verdict == "undecided"]:
        yield f"First place is too close to call between {_listed(first.a, *rivals)}."
    elif level := [pair.b for pair in of_the_best if pair.verdict == "within margin"]:
        yield f"{first.a} comes first, but is within {first.margin:g} {unit} of {_listed(*level)}."
    else:
        yield f"{first.a} is the best of the {len(versions)} versions."
    by_labels = {(pair.a, pair.b): pair for pair in pairs}
    for rank, (a, b) in enumerate(pairwise(versions), 1):
        pair = by_labels[a, b]
        yield f"{rank}. {a} leads {b} by {lead_with_interval(pair, game)}: {pair.verdict}"
    yield f"{len(versions)}. {versions[-1]}"
    where = f"against {', '.join(first.against)}" if first.against else "on the same cards"
    luck = ", with the luck taken out" * GAMES[game].has_luck_terms
    yield f"Leads are {where}, in {first.hands:,} hands{luck}."
    yield f"The intervals are widened, so that those of all {len(pairs)} pairs hold together."
    yield from _whole_matches(first)


def _finding_in_words(finding: Finding, game: str) -> str:
    """Put a comparison's verdict into words."""
    if finding.forfeited:
        return (
            f"Undecided: {' and '.join(finding.forfeited)} failed so often as to forfeit a match."
        )
    return _FINDINGS[finding.verdict].format(**vars(finding), unit=GAMES[game].rate_unit)


def _lead_in_words(finding: Finding, game: str) -> Iterator[str]:
    """The figures behind a comparison's verdict, a line each. A forfeit leaves none."""
    if finding.forfeited:
        return
    lead, hands = lead_with_interval(finding, game), f"{finding.hands:,} hands"
    where = f"against {', '.join(finding.against)}" if finding.against else "head to head"
    if GAMES[game].has_luck_terms:
        yield f"Lead {where}: {lead} with the luck taken out"
        yield f"Real lead: {finding.bb_per_100:+z,.1f} {GAMES[game].rate_unit} in {hands}"
    else:
        yield f"Lead on the same cards: {lead} in {hands}"
    yield from _whole_matches(finding)


def _whole_matches(finding: Finding) -> Iterator[str]:
    if finding.match_deals:
        yield f"Judged on whole matches of {finding.match_deals:,} deals, as for bots that adapt."


def lead_with_interval(finding: Finding, game: str) -> str:
    return rate_with_interval(finding.adjusted_bb_per_100, finding.adjusted_ci95, game)


def rate_with_interval(rate: float, ci95: Interval, game: str) -> str:
    interval = "95%: {:+z,.1f} to {:+z,.1f}".format(*ci95) if ci95 else "no interval yet"
    return f"{rate:+z,.1f} {GAMES[game].rate_unit} ({interval})"


def crosstable_caption(board: Leaderboard) -> str:
    """Say what a cell of the crosstable holds."""
    if board.measure == "place":
        return "Places that the row finishes ahead of the column"
    game = GAMES[board.game]
    unit = f"Adjusted {game.rate_unit}" if board.measure == "adjusted" else game.rate_unit
    if not game.is_banked and (board.seats == 2 or board.comparison):
        return f"{unit} that the row wins from the column"
    where = "on the same cards" if board.seats == 1 else "at shared tables"
    return f"{unit} by which the row outdoes the column {where}"


def _lacks_intervals(board: Leaderboard) -> bool:
    cells = (margin.ci95 for row in board.crosstable.values() for margin in row.values())
    evened = (row.corrected_ci95 for row in board.standings if row.corrected_bb_per_100 is not None)
    return not all(cells) or not all(evened)


def _adjusted_best(board: Leaderboard) -> str | None:
    """Find the bot whose adjusted interval lies above all others, where real winnings rank them."""
    if board.ranked_by != "winnings" or board.corrected:
        return None
    intervals = sorted((row.adjusted_ci95, row.bot) for row in board.standings if row.adjusted_ci95)
    if len(intervals) < len(board.standings):
        return None
    (low, _), best = intervals.pop()
    return best if all(high < low for (_, high), _ in intervals) else None


def _listed(*labels: str) -> str:
    if len(labels) > MAX_NAMED:
        labels = (*labels[: MAX_NAMED - 1], f"{len(labels) - MAX_NAMED + 1:,} others")
    return " and ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))
