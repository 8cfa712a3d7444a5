"""ACPC game definitions, and where the reference dealer is stricter than ours."""

from pathlib import Path

from arena.errors import ArenaError
from arena.games.rules import Rules
from arena.games.views import View

MAX_STREET_ACTIONS = 64
LIMIT_PREFLOP_RAISES = 3
LIMIT_STACK_IN_BIG_BLINDS = 25  # more than a capped hand costs; ACPC's limit has no all-ins
MAX_DEFINITION_BYTES = 2**16


def check_playable(rules: Rules, who: str) -> None:
    if rules.ante:
        raise ArenaError(f"{who} speaks ACPC, which has no antes.")
    if rules.small_blind == rules.big_blind:
        raise ArenaError(f"{who} speaks ACPC, which needs a small blind below the big blind.")
    if rules.stack < rules.big_blind * (LIMIT_STACK_IN_BIG_BLINDS if rules.game == "limit" else 2):
        raise ArenaError(f"{who} speaks ACPC, for which stacks of {rules.stack} are too short.")
    if rules.stack >= 2**30:
        raise ArenaError(f"{who} speaks ACPC, whose amounts must fit in 32 bits.")


def within_acpc_rules(view: View) -> View:
    """Take out of a view any raise that would make an ACPC player drop its connection."""
    kinds = [move.kind for move in view.history if move.street == view.street]
    capped = view.setup.game == "limit" and not view.board
    if len(kinds) + len(view.stacks) > MAX_STREET_ACTIONS or (
        capped and kinds.count("raise") >= LIMIT_PREFLOP_RAISES
    ):
        return view._replace(min_raise_to=0, max_raise_to=0)
    return view


def definition_of(rules: Rules) -> str:
    lines = [f"{name} = {' '.join(map(str, values))}" for name, values in _fields(rules).items()]
    betting = "limit" if rules.game == "limit" else "nolimit"
    return "\n".join(["GAMEDEF", betting, *lines, "END GAMEDEF", ""])


def read_definition(path: Path) -> Rules:
    """Read a game definition, which must be hold'em as our dealer plays it."""
    if path.stat().st_size > MAX_DEFINITION_BYTES:
        raise ArenaError(f"{path} is too large to be an ACPC game definition.")
    given: dict[str, list[int]] = {}
    try:
        for line in path.read_text(encoding="utf-8-sig").lower().splitlines():
            if words := line.partition("#")[0].replace("=", " ").split():
                given[words[0]] = [] if words[0] == "end" else [int(word) for word in words[1:]]
        (seats,), blinds = given["numplayers"], given["blind"]
        small, big = sorted(blinds)[-2:]
        stack = given["stack"][0] if "nolimit" in given or "stack" in given else 100 * big
    except KeyError as error:
        raise ArenaError(f"{path} is not an ACPC game definition: it has no {error}.") from None
    except (ValueError, IndexError) as error:
        raise ArenaError(f"{path} is not an ACPC game definition: {error}.") from None
    rules = Rules("holdem" if "nolimit" in given else "limit", seats, stack, small, big, 0)
    rules.check()
    given.setdefault("stack", [stack] * seats)
    given["blind"] += [0] * (seats - len(blinds))
    for name, values in _fields(rules).items():
        if given.get(name.lower()) != values:
            wanted = " ".join(map(str, values))
            raise ArenaError(f"{path} is not a game that the arena plays: {name} must be {wanted}.")
    return rules


def _fields(rules: Rules) -> dict[str, list[int]]:
    betting = {}
    if rules.game == "limit":
        sizes = [rules.big_blind] * 2 + [2 * rules.big_blind] * 2
        betting = {"raiseSize": sizes, "maxRaises": [LIMIT_PREFLOP_RAISES, 4, 4, 4]}
    return {
        "numPlayers": [rules.seats],
        "numRounds": [4],
        "blind": list(rules.setup(tuple(range(rules.seats))).blinds),
        "stack": [rules.stack] * rules.seats,  # the reference code needs it even for limit
        **betting,
        "firstPlayer": [2 if rules.seats == 2 else 3, 1, 1, 1],
        "numSuits": [4],
        "numRanks": [13],
        "numHoleCards": [2],
        "numBoardCards": [0, 3, 1, 1],
    }
