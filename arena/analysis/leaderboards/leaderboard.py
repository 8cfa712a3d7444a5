"""Ranking the bots of a tournament."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations

from arena._support.kinds import COMPARISON, IMPORT, kind_of
from arena.analysis.leaderboards.answers import (
    answer,
    in_head_to_head_order,
    in_order,
    with_head_to_head,
)
from arena.analysis.leaderboards.compared import compared_leaderboard
from arena.analysis.leaderboards.counting import Tallies
from arena.analysis.leaderboards.estimates import Estimate
from arena.analysis.leaderboards.runoff import run_off
from arena.analysis.leaderboards.standings import (
    Crosstable,
    Finishes,
    Leaderboard,
    Margin,
    Standing,
    Tokens,
    UntilSure,
)
from arena.analysis.leaderboards.tally import Tally
from arena.errors import ArenaError
from arena.games import GAMES
from arena.options.stored import rules_of
from arena.plugins.release import release
from storage import StorageError
from storage.answers import tokens_spent
from storage.database import Database
from storage.leaderboards import progress_of, read_leaderboards, save_leaderboards
from storage.records import EventRecord


def leaderboard_of(database: Database, event: EventRecord, rank_by: str = "") -> Leaderboard:
    """Rank an event's bots. `rank_by` overrides its own setting, where there is a choice."""
    kind = kind_of(event)
    if not kind.is_ranked:
        raise ArenaError(
            f"Number {event.id} is {kind.description}, which has no leaderboard. "
            f"See `{kind.read_instead_with} --tournament {event.id}`."
        )
    if kind is IMPORT:
        from arena.analysis.leaderboards.imported import imported_leaderboard  # slow to load

        return imported_leaderboard(database, event, rank_by)
    if kind is COMPARISON:  # it has one verdict, whatever ranking is asked for
        return _with_tokens(database, compared_leaderboard(database, event, _measure_of(event)))
    if rank_by == "head-to-head" and GAMES[event.game].is_banked:
        raise ArenaError(f"In {event.game} bots play the house, so there is no head-to-head rank.")
    measure = _measure_of(event, rank_by)
    if kept := read_leaderboards(database, event.id, _stamp_of(database, event)).get(measure):
        from pydantic import TypeAdapter  # slow to load

        board = TypeAdapter(Leaderboard).validate_python(kept)
    else:
        board = _ranked(Tallies(database, event), event, measure)
    return _with_tokens(database, _by_its_rule(board, event, rank_by))


def keep_leaderboard(database: Database, event: EventRecord) -> Leaderboard:
    """Rank an event's bots, and store a finished tournament's rankings to save counting again."""
    stamp = _stamp_of(database, event)  # first, so that a match stored meanwhile outdates it
    is_final = event.finished and kind_of(event).is_tournament
    if not is_final or read_leaderboards(database, event.id, stamp):
        return leaderboard_of(database, event)
    count = Tallies(database, event)
    measures = {_measure_of(event, rank_by) for rank_by in ("winnings", "adjusted")}
    boards = {measure: _ranked(count, event, measure) for measure in sorted(measures)}
    with suppress(StorageError):  # it only saves time
        save_leaderboards(database, event.id, stamp, {k: x.as_json() for k, x in boards.items()})
    return _with_tokens(database, _by_its_rule(boards[_measure_of(event)], event))


def tokens_in(database: Database, event: int) -> dict[str, Tokens]:
    return {label: Tokens(*counts) for label, counts in tokens_spent(database, event).items()}


def _with_tokens(database: Database, board: Leaderboard) -> Leaderboard:
    return replace(board, tokens=tokens_in(database, board.tournament))


def _stamp_of(database: Database, event: EventRecord) -> str:
    return f"{release()} {event.finished} {progress_of(database, event.id)}"


def _rule_of(event: EventRecord, asked_for: str) -> str:
    return asked_for or str(event.settings.get("rank_by", "winnings"))


def _by_its_rule(board: Leaderboard, event: EventRecord, asked_for: str = "") -> Leaderboard:
    return in_head_to_head_order(board) if _rule_of(event, asked_for) == "head-to-head" else board


def _measure_of(event: EventRecord, asked_for: str = "") -> str:
    """Choose what is counted. Head to head, that is whatever has the least luck in it."""
    if kind_of(event).stacks_carry_over:
        return "place"
    is_real = not GAMES[event.game].has_luck_terms or _rule_of(event, asked_for) == "winnings"
    return "winnings" if is_real else "adjusted"


def _ranked(count: Tallies, event: EventRecord, ranked_by: str) -> Leaderboard:
    kind, seats, game = kind_of(event), rules_of(event).seats, GAMES[event.game]
    board = Leaderboard(event.id, kind.name, event.game, seats, event.finished, ranked_by)
    if not count.records:
        return board
    tally = count.adjusted if count.adjusted and ranked_by == "adjusted" else count.real
    labels = [record.entry.label for record in count.records]
    # The correction and the run-off allow for whom a bot won from. Here that is the house.
    corrected = tally.is_corrected(game.is_banked)
    real, adjusted = count.real.rates(False), count.adjusted and count.adjusted.rates(False)
    rates = tally.rates(corrected)
    ranking = sorted(range(len(labels)), key=lambda bot: (-rates.means[bot].round(6), labels[bot]))
    absent = {bot for bot, record in enumerate(count.records) if record.forfeits == record.matches}
    survivors = ranking if game.is_banked else run_off(tally, ranking, absent)
    to_bb_per_100 = 100 / rules_of(event).big_blind

    def standing(bot: int) -> Standing:
        record, won, finishes = count.records[bot], real.of(bot), None
        evened = rates.for_any_seating(bot) if corrected else None
        if kind.stacks_carry_over:
            evened_place = _as_place(evened, seats) if evened else ()
            finishes = Finishes(record.wins, *_as_place(won, seats), *evened_place)
            won, evened = record.chips_a_hand.estimate(to_bb_per_100), None
        close = (other for other in ranking if not rates.lead(bot, other).excludes_zero)
        return record.standing(
            won,
            adjusted.of(bot) if adjusted else None,
            evened,
            run_off_rank=survivors.index(bot) + 1,
            too_close_to_call=[labels[other] for other in close if other != bot],
            finishes=finishes,
        )

    first, *rest = ranking
    leads = {labels[other]: rates.lead(first, other) for other in rest}
    versions = [record.entry.version for record in count.records]
    alike = (labels[other] for other in rest if versions[other] == versions[first])
    copies = [label for label in alike if not leads[label].excludes_zero]  # one may have forfeited
    among = count.question.pairs(len(labels)) if count.question else 1
    crosstable = _crosstable(count, tally, event)
    board = replace(
        board,
        hands=count.hands,
        deals=int(rates.deals.min()) * (count.match_deals or 1),
        until_sure=_until_sure(count, event),
        corrected=corrected,
        standings=[standing(bot) for bot in ranking],
        run_off=[labels[bot] for bot in survivors],
        crosstable=in_order(crosstable, [labels[bot] for bot in ranking]),
        wins_most=answer(labels[first], leads, copies, among) if leads else None,
    )
    if game.is_banked:  # nobody wins from another bot
        return board
    surest = count.adjusted or count.real
    return with_head_to_head(
        board, crosstable if tally is surest else _crosstable(count, surest, event), among
    )


def _until_sure(count: Tallies, event: EventRecord) -> UntilSure | None:
    if not (question := count.question):
        return None
    places = None if question.is_gauntlet else min(question.places, len(count.records))
    is_sure = event.finished and not count.doubts()
    return UntilSure(places, question.rank_by, is_sure, question.match_deals)


def _crosstable(count: Tallies, tally: Tally, event: EventRecord) -> Crosstable:
    """Work out each bot's lead over each other, in the order in which they entered."""
    seats, labels = rules_of(event).seats, [record.entry.label for record in count.records]
    # Heads-up, what one wins the other loses, so the difference would count each chip twice.
    halved = seats == 2 and not kind_of(event).stacks_carry_over and not GAMES[event.game].is_banked
    # At one seat no table is shared, but the deals are.
    lead_of = tally.rates(False).lead if seats == 1 else partial(tally.margin, scale=1 - halved / 2)
    crosstable: Crosstable = {label: {} for label in labels}
    for bot, other in combinations(range(len(labels)), 2):
        if lead := lead_of(bot, other):
            is_close = not lead.excludes_zero
            crosstable[labels[bot]][labels[other]] = Margin(*lead.rounded(), is_close)
            crosstable[labels[other]][labels[bot]] = Margin(*lead.negated().rounded(), is_close)
    return crosstable


def _as_place(above_the_middle: Estimate, seats: int) -> Estimate:
    middle, (mean, ci95) = (seats + 1) / 2, above_the_middle
    return Estimate(middle - mean, ci95 and (middle - ci95[1], middle - ci95[0])).rounded()
