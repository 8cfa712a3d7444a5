"""Writing stored hands as PokerStars does, which is the text that trackers and replayers read."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count, pairwise
from typing import IO

from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.cards import RANKS, UNKNOWN, Cards
from arena.games.events import Event, Player, worth
from arena.games.hand_names import HandName
from arena.hands.formats.phh_writing import PHH_VARIANTS
from arena.hands.narration.stored import stored_events
from storage.hands import UNKNOWN_STACK
from storage.records import StoredHand

MAX_SEATS = 10
FIRST_MOMENT = datetime(2020, 1, 1)  # a hand with no time of its own is a second after the last

_TITLES = {"holdem": "Hold'em No Limit", "limit": "Hold'em Limit", "omaha": "Omaha Pot Limit"}
_RANK_WORDS = "Deuce Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace"
_RANK_NAMES = dict(zip(RANKS, _RANK_WORDS.split(), strict=True))
# What a reader could take for the format's own words. All of those have spaces between them.
_UNSAFE = re.compile(r"""[:\[(#*"|]|^(Seat|Dealt|Uncalled|PokerStars)\b| (collected|said|cashed)""")


def write_pokerstars(file: IO[str], hands: Iterable[StoredHand]) -> None:
    """Write hands as text. Raises `ArenaError` at a hand that the format cannot express."""
    for stored in hands:
        if problem := _problem_with(stored):
            other = "phh" if stored.game in PHH_VARIANTS else "csv"
            raise ArenaError(
                f"PokerStars' format cannot express hand {stored.id}, of tournament "
                f"{stored.event}: {problem}. Use --format {other}, or choose other hands with "
                "--game or --tournament."
            )
        file.write("\n".join(_Hand(stored).lines()) + "\n\n\n\n")


def _problem_with(stored: StoredHand) -> str | None:
    if stored.game not in _TITLES:
        return f"its game is {stored.game}"
    if UNKNOWN_STACK in stored.hand.stacks:
        return "its stacks are unknown"
    late = (stored.details or {}).get("late_posts", ())
    if any(stored.hand.blinds[each] != stored.hand.big_blind for each in late):
        return "it has a late post that is not a big blind"
    return None if any(stored.hand.blinds[:2]) else "it has no blinds"


class _Hand:
    """One hand's events, as lines. Lists are by position."""

    def __init__(self, stored: StoredHand) -> None:
        self._stored, self._record = stored, stored.hand
        self._hand, self._events = stored_events(stored)
        self._names = _distinct(stored.labels)
        self._seats = _seat_numbers(self._record.seats)
        self._by_seat = sorted(range(len(self._seats)), key=self._seats.__getitem__)
        self._ended = self._events[-1].players
        self._blinds = self._name_blinds()
        self._pots = self._share_pots()

    def lines(self) -> Iterator[str]:
        yield from self._heading()
        yield from self._posts()
        yield "*** HOLE CARDS ***"
        for position in self._by_seat:
            if UNKNOWN not in (hole := self._hand.holes[position]):
                yield f"Dealt to {self._names[position]} {_cards(hole)}"
        yield from self._play()
        yield from self._ending()
        yield from self._summary()

    def _heading(self) -> Iterator[str]:
        stored, details = self._stored, self._stored.details or {}
        big = self._record.big_blind
        if stored.game == "limit":
            small_bet = details.get("min_bet", big)
            stakes = small_bet, details.get("big_bet", 2 * small_bet)
        else:
            stakes = min(self._record.blinds[:2]) or big // 2, big
        number, moment, table = _origin(stored)
        yield (
            f"PokerStars Hand #{number}:  {_TITLES[stored.game]} "
            f"({'/'.join(map(self._money, stakes))} USD) - "
            f"{moment:%Y/%m/%d} {moment.hour}:{moment:%M:%S} ET"
        )
        yield f"Table '{table}' {max(self._seats)}-max Seat #{self._seats[-1]} is the button"
        for position in self._by_seat:
            yield f"{self._seat(position)} ({self._money(self._record.stacks[position])} in chips)"

    def _name_blinds(self) -> dict[int, str]:
        """Name each position's blind, in the order of posting."""
        blinds, big = self._record.blinds, self._record.big_blind
        late = (self._stored.details or {}).get("late_posts", ())
        order = [1, 0] if len(blinds) == 2 else range(len(blinds))
        posting = sorted(filter(blinds.__getitem__, order), key=late.__contains__)
        names = {
            each: "straddle" if blinds[each] > big else "big blind" if blinds[each] == big else ""
            for each in posting
        }
        if blinds[order[0]] and blinds[order[1]] and order[1] not in late:
            names[order[0]] = ""
        return {position: name or "small blind" for position, name in names.items()}

    def _posts(self) -> Iterator[str]:
        record, players = self._record, self._events[0].players
        for position in self._by_seat:
            if ante := min(record.antes[position], record.stacks[position]):
                words = f"posts the ante {self._money(ante)}"
                yield self._does(position, words, ante == record.stacks[position])
        for position, name in self._blinds.items():
            if bet := players[position].bet:
                words = f"posts {name} {self._money(bet)}"
                yield self._does(position, words, not players[position].stack)

    def _play(self) -> Iterator[str]:
        moves = iter(self._hand.history)
        for before, event in pairwise(self._events):
            if event.kind == "move":
                move = next(moves)
                yield self._move(move.kind, move.position, before, event)
            elif event.kind == "street":
                boards = filter(None, (before.board, event.board[len(before.board) :]))
                yield f"*** {event.street.upper()} *** {' '.join(map(_cards, boards))}"
            elif event.kind == "return":
                for name, was, now in zip(self._names, before.players, event.players, strict=True):
                    if returned := _stack(now) - _stack(was):
                        yield f"Uncalled bet ({self._money(returned)}) returned to {name}"

    def _move(self, kind: str, position: int, before: Event, after: Event) -> str:
        player = after.players[position]
        words = f"{kind}s"
        if kind == "raise":
            step = player.bet - max(each.bet for each in before.players)
            words += f" {self._money(step)} to {self._money(player.bet)}"
        elif added := player.bet - before.players[position].bet:
            words += f" {self._money(added)}"
        return self._does(position, words, not player.stack)

    def _ending(self) -> Iterator[str]:
        """Yield the shows and the winnings, from the last side pot to the main pot."""
        waiting = self._showing_order() if self._record.showdown else []
        if waiting:
            yield "*** SHOW DOWN ***"
        for name, shares in reversed(self._pots.items()):
            for position in [each for each in waiting if each in shares]:
                waiting.remove(position)
                shown = self._shown(position)
                made = f" ({self._made(position)})" * bool(self._made(position))
                yield self._does(position, f"shows {shown}{made}" if shown else "mucks hand")
            for position, chips in shares.items():
                if chips:
                    yield f"{self._names[position]} collected {self._money(chips)} from {name}"
        if not self._record.showdown:
            winner = next(each for each, player in enumerate(self._ended) if not player.folded)
            yield self._does(winner, "doesn't show hand")

    def _showing_order(self) -> list[int]:
        """List those in the showdown, from the last to bet in the last round of betting."""
        history, players = self._hand.history, len(self._names)
        last_round = (move for move in reversed(history) if move.street == history[-1].street)
        first = next((move.position for move in last_round if move.kind in ("bet", "raise")), 0)
        in_turn = ((first + each) % players for each in range(players))
        return [each for each in in_turn if self._ended[each].move != "fold"]

    def _share_pots(self) -> dict[str, dict[int, float]]:
        """Name the pots, main pot first, with what each who is in one takes from it.

        Only a player's total is stored, so odd chips and a rake are settled in its largest share.
        """
        record, ended = self._record, self._ended
        paid = [round(player.collects - (player.won or 0)) for player in ended]
        dead = record.antes if "dead_antes" in (self._stored.details or {}) else [0] * len(paid)
        wagers = [max(chips - ante, 0) for chips, ante in zip(paid, dead, strict=True)]
        staying = [each for each, player in enumerate(ended) if player.move != "fold"]
        levels = sorted({wagers[each] for each in staying})
        totals = [sum(paid) - sum(max(each - level, 0) for each in wagers) for level in levels]
        net = round(sum(player.collects for player in ended))
        pots: list[dict[int, float]] = []
        for level, (below, upto) in zip(levels, pairwise([0, *totals]), strict=True):
            pots.append({each: 0 for each in staying if wagers[each] >= level})
            winners = self._best([each for each in pots[-1] if ended[each].collects])
            for turn, position in enumerate(winners):
                share, odd_chips = divmod((upto - below) * net // sum(paid), len(winners))
                pots[-1][position] = share + odd_chips * (turn == 0)
        for position in staying:
            shares = [pot.get(position, 0) for pot in pots]
            pots[shares.index(max(shares))][position] += ended[position].collects - sum(shares)
        sides = [f"side pot-{number}" for number in range(1, len(pots))]
        names = {1: ["pot"], 2: ["main pot", "side pot"]}.get(len(pots), ["main pot", *sides])
        return dict(zip(names, pots, strict=True))

    def _best(self, positions: list[int]) -> list[int]:
        if len(positions) < 2 or not all(map(self._made, positions)):
            return positions
        rank = GAMES[self._stored.game].rank
        ranks = {each: rank(self._ended[each].cards, self._hand.board) for each in positions}
        return [each for each in positions if ranks[each] == max(ranks.values())]

    def _summary(self) -> Iterator[str]:
        yield "*** SUMMARY ***"
        sizes = {name.capitalize(): sum(shares.values()) for name, shares in self._pots.items()}
        parts = "".join(f" {name} {self._money(chips)}." for name, chips in sizes.items())
        rake = self._money(max(self._record.pot - sum(sizes.values()), 0))
        yield f"Total pot {self._money(self._record.pot)}{parts * (len(sizes) > 1)} | Rake {rake}"
        if self._hand.board:
            yield f"Board {_cards(self._hand.board)}"
        for position in self._by_seat:
            roles = ["button"] * (position == len(self._seats) - 1)
            roles += [self._blinds[position]] if position < 2 and position in self._blinds else []
            roles_text = "".join(f" ({role})" for role in roles)
            yield f"{self._seat(position)}{roles_text} {self._outcome(position)}"

    def _outcome(self, position: int) -> str:
        player = self._ended[position]
        own = [move for move in self._hand.history if move.position == position]
        if player.move == "fold" and own[-1].street != "preflop":
            return f"folded on the {own[-1].street.capitalize()}"
        if player.move == "fold":
            has_bet = own[1:] or position in self._blinds
            return "folded before Flop" + " (didn't bet)" * (not has_bet)
        if self._record.showdown and (shown := self._shown(position)):
            result = f"won ({self._money(player.collects)})" if player.collects else "lost"
            made = self._made(position)
            return f"showed {shown} and {result}" + f" with {made}" * bool(made)
        if player.collects:
            return f"collected ({self._money(player.collects)})"
        hole = self._hand.holes[position]
        return "mucked" if UNKNOWN in hole else f"mucked {_cards(hole)}"

    def _shown(self, position: int) -> str:
        player = self._ended[position]
        cards = tuple(card for card in player.cards if card != UNKNOWN)
        return _cards(cards) if cards and not player.folded else ""

    def _made(self, position: int) -> str:
        player, game = self._ended[position], GAMES[self._stored.game]
        return (
            _in_their_words(game.name_hand(player.cards, self._hand.board)) if player.hand else ""
        )

    def _seat(self, position: int) -> str:
        return f"Seat {self._seats[position]}: {self._names[position]}"

    def _does(self, position: int, words: str, is_all_in: bool = False) -> str:
        return f"{self._names[position]}: {words}" + " and is all-in" * is_all_in

    def _money(self, chips: float) -> str:
        whole, _, cents = f"{worth(chips, self._hand.chip).normalize():f}".partition(".")
        return f"${whole}.{cents:0<2}" if cents else f"${whole}"


def _origin(stored: StoredHand) -> tuple[int, datetime, str]:
    """Give a hand's number, time and table: its site's own, or else ones made from its id."""
    tags = (stored.details or {}).get("tags", {})
    with suppress(KeyError, TypeError, ValueError):
        facts = tomllib.loads("\n".join(f"{name} = {value}" for name, value in tags.items()))
        moment = datetime.combine(
            datetime(facts["year"], facts["month"], facts["day"]), facts["time"]
        )
        if stored.hand.deal is not None:
            return stored.hand.deal, moment, re.sub(r"[^\w ,.-]", "_", str(facts["table"]))
    return stored.id, FIRST_MOMENT + timedelta(seconds=stored.id), f"Arena {stored.event}"


def _distinct(labels: Sequence[str]) -> list[str]:
    """Make a name of each label, which no other player has and no reader can misread."""
    names: list[str] = []
    for label in labels:
        name = re.sub(r"\s", "_", label) if _UNSAFE.search(label) else label
        copies = (f"{name}_{copy}" if copy > 1 else name for copy in count(1))
        names.append(next(each for each in copies if each not in names))
    return names


def _seat_numbers(seats: Sequence[int]) -> list[int]:
    """Number the seats from 1. Positions stand in for seats that do not go round a table."""
    laps = sum(left > right for left, right in pairwise([*seats, seats[0]]))
    is_sound = laps == 1 and max(seats) < MAX_SEATS
    return [seat + 1 for seat in (seats if is_sound else range(len(seats)))]


def _in_their_words(hand: HandName) -> str:
    top, bottom = (_RANK_NAMES[hand.cards[each][0]] for each in (0, -1))
    kind = hand.words.partition(",")[0]
    if "straight" in kind:
        is_royal = "flush" in kind and top == "Ace"
        return "a Royal Flush" if is_royal else f"{kind}, {bottom} to {top}"
    if kind.endswith(" high"):
        return f"high card {top}"
    ranks = rf"\b(?!two pair|\w+ of a kind)({_RANK_WORDS.lower().replace(' ', '|')})"
    return re.sub(ranks, lambda word: word[0].capitalize(), hand.words.replace("twos", "deuces"))


def _cards(cards: Cards) -> str:
    return f"[{' '.join(cards)}]"


def _stack(player: Player) -> float:
    return player.stack or 0
