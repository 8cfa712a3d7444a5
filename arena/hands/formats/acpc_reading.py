"""Reading the ACPC dealer's logs: `STATE:hand:betting:cards:results:names`, a line a hand."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, partial
from itertools import islice
from urllib.parse import unquote

from arena.errors import ArenaError
from arena.games.cards import UNKNOWN
from arena.games.rules import Rules
from arena.hands.formats.acpc_stakes import assumed_rules, describe, rules_in
from arena.hands.formats.history import IN_TURN, BadHandError, History, Step, cards_in
from arena.hands.formats.sources import MAX_HAND_LENGTH, Passage, Source
from arena.protocols.acpc.states import standard_letters

_STATE = re.compile(r"STATE:(\d{1,18}):([^:]*):([^:]*):([^:]*):([^:]*)")
_CARD = re.compile(r"[2-9TJQKA][cdhs]", re.IGNORECASE)
_RESULT = re.compile(r"[-+]?\d{1,15}(\.\d{1,20})?")


def acpc_passages(source: Source, given: Rules | None) -> Iterator[Passage]:
    """Yield a log's hands. Stakes come from a comment above, or are `given`, or are assumed."""
    _check_is_holdem(source)
    assume = cache(lambda: assumed_rules(_bettings_and_results(source)))
    stated = None
    try:
        for number, line in source.lines():
            line = line.strip()
            if line.startswith(("#", ";")):
                stated = rules_in(line) or stated
            elif line and not line.startswith("SCORE:"):
                rules = stated or given or assume()
                advice = "" if stated or given else "; for another game, use --game-file"
                note = f" (read as {describe(rules)}{advice})"
                yield Passage(number, None, partial(parse_line, line, rules), note)
    except ArenaError as error:
        raise ArenaError(f"Cannot read {source.path}: {error}") from None


def parse_line(line: str, rules: Rules) -> History:
    if len(line) > MAX_HAND_LENGTH or not (found := _STATE.fullmatch(line)):
        raise BadHandError("it is not STATE:hand:betting:cards:results:names")
    number, betting, cards, *by_position = found.groups()
    betting = standard_letters(betting)
    dealt, *boards = _CARD.sub(lambda card: card[0].capitalize(), cards).split("/")
    holes, results, names = (field.split("|") for field in (dealt, *by_position))
    for what, values in (("hole cards", holes), ("results", results), ("names", names)):
        if len(values) != rules.seats:
            raise BadHandError(f"it has {what} for {len(values)} players, not {rules.seats}")
    for result in results:
        if not _RESULT.fullmatch(result):
            raise BadHandError(f"the result {result[:30]!r} is not an amount")
    steps = [
        Step(place, "hole", position, cards=cards_in(hole or 2 * UNKNOWN, place))
        for position, hole in enumerate(holes)
        for place in [f"hole cards {hole[:10]!r}"]
    ]
    return History(
        rules.setup(tuple(range(rules.seats))),
        big_bet=2 * rules.big_blind,
        dead_antes=False,
        steps=[*steps, *_steps(betting, boards, rules)],
        chip=Decimal(1),
        finishing_stacks=[rules.stack + Decimal(result) for result in results],
        names=list(map(_unescaped, names)),
        number=int(number),
        tags={},
        may_be_raked=False,
    )


def _check_is_holdem(source: Source) -> None:
    """Refuse a log whose first hands give players some other number of cards than two."""
    states = filter(None, (_STATE.fullmatch(line.strip()) for _, line in source.lines()))
    holes = (hole for each in islice(states, 20) for hole in each[3].split("/")[0].split("|"))
    sizes = {len(_CARD.findall(hole)) for hole in holes} - {0}
    if sizes and 2 not in sizes:
        game = "Leduc or Kuhn poker" if sizes == {1} else f"a game with {max(sizes)} hole cards"
        raise ArenaError(f"{source.path} is an ACPC log of {game}. Only hold'em can be imported.")


def _bettings_and_results(source: Source) -> Iterator[tuple[str, list[str]]]:
    for _, line in source.lines():
        if found := _STATE.fullmatch(line.strip()):
            yield standard_letters(found[2]), found[4].split("|")


def _steps(betting: str, boards: list[str], rules: Rules) -> Iterator[Step]:
    """Yield a hand's steps. A log's raises are totals for the hand, and ours for the street."""
    tokens = re.findall(r"r\d{0,15}|.", betting)
    if betting.count("/") != len(boards):
        raise BadHandError("its cards and its betting have different numbers of streets")
    street, earlier_streets, top_bet = 0, 0, rules.big_blind
    for number, token in enumerate(tokens, 1):
        place = f"action {number} {token!r}"
        if token == "/":
            yield Step(place, "board", cards=cards_in(boards[street], place))
            street, earlier_streets = street + 1, top_bet
        elif token in ("f", "c"):
            yield Step(place, "fold" if token == "f" else "call", IN_TURN)
        elif token.startswith("r") and (token == "r") == (rules.game == "limit"):
            fixed_raise = top_bet + rules.big_blind * (1 if street < 2 else 2)
            top_bet = int(token[1:] or min(fixed_raise, rules.stack))
            yield Step(place, "raise", IN_TURN, top_bet - earlier_streets)
        else:
            raise BadHandError(f"{place}: this is not an action in this game")


def _unescaped(name: str) -> str:
    """Undo `acpc_writing`'s escapes, and leave any other percent sign as it is."""
    return re.sub(r"%(3A|7C|25(?=(25)*(3A|7C)))", lambda escape: unquote(escape[0]), name)
