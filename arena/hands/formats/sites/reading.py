"""Reading one hand of a site's text, by way of PHH's fields.

The chips are followed as the text gives them, apart from the dealer. They become the hand's
finishing stacks, so a misread line leaves the two at odds and the hand is refused.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from arena.games import GAMES
from arena.hands.formats.history import BadHandError, History
from arena.hands.formats.phh_reading import VARIANTS, parse_hand
from arena.hands.formats.sites.parsers import SITES, FullTilt, Site
from arena.hands.formats.sites.tidying import TidyHand, plain, tidy_text, tidy_xml
from arena.hands.formats.sources import MAX_HAND_LENGTH

ROUNDING = Decimal("0.001")  # an exported third of a chip has six decimals

_NO_RESULT = "it is cut off, or does not say who won what"
_CANNOT_STORE = {
    r"\*\*\* (FIRST |SHOW DOWN 1)(?!DRAW)": "it was run twice, and a stored hand has one board",
    r". cashed out ": "a player cashed out, so the pot does not say who won what",
    r"Hand cancell?ed": "it was cancelled",
}
_UNSTORABLE = re.compile("|".join(_CANNOT_STORE))
_STAKES = re.compile(r"(?<![\d/.])(\d[\d.]*)/(\d[\d.]*)(?![\d/.])")
_SMALL_BLIND = re.compile(r'small blind|type="1"')

Amounts = defaultdict[str, Decimal]  # by player


def parse_site_hand(name: str, text: str, session: str) -> History:
    """Read a hand of the site that `finding.HAND_START` calls `name`."""
    if len(text) > MAX_HAND_LENGTH:
        raise BadHandError(f"it is longer than {MAX_HAND_LENGTH // 2**20} MB")
    try:
        if name == "ipoker":
            site = SITES[name if "<client_version>" in session else "old ipoker"]
            return _Hand(site, tidy_xml(site, text, session)).history()
        return _Hand(SITES[name], tidy_text(SITES[name], text)).history()
    except (ValueError, ArithmeticError):
        raise BadHandError("it has an amount, a card or a date that cannot be read") from None


class _Hand:
    """One hand's lines, and the chips that they move."""

    def __init__(self, site: Site, hand: TidyHand) -> None:
        self._site, self._hand = site, hand
        self._variant = self._read_variant()
        self._check_is_whole()
        self._stacks = self._read_stacks()
        self._antes: Amounts = defaultdict(Decimal)  # with dead blinds
        self._blinds: Amounts = defaultdict(Decimal)
        self._late: set[str] = set()
        self._bets: Amounts = defaultdict(Decimal)  # on this street
        self._wagered: Amounts = defaultdict(Decimal)  # on all of them
        self._folded: set[str] = set()
        small, big = self._post()
        self._players, self._seats = self._seat(small, big)
        self._small, self._big = self._in_the_blinds(small, big)

    def history(self) -> History:
        players, holes = self._players, self._holes()
        betting = list(self._betting())
        collected, results = self._results()
        actions = [
            *(("its hole cards", f"d dh {self._p(each)} {holes[each]}") for each in holes),
            *betting,
            *(("the showdown", action) for action in self._showdown(holes, collected)),
        ]
        history = parse_hand(
            self._site.facts(self._hand.heading)
            | self._stakes()
            | {
                "variant": self._variant,
                "players": [self._hand.names[each] for each in players],
                "seats": [self._seats[each] for each in players],
                "starting_stacks": [self._stacks[each] for each in players],
                "actions": [action for _, action in actions],
                "winnings": [collected[each] for each in players],
                "finishing_stacks": [self._stacks[each] + results[each] for each in players],
            }
        )
        steps = zip(history.steps, actions, strict=True)
        return history._replace(steps=[step._replace(place=place) for step, (place, _) in steps])

    def _read_variant(self) -> str:
        heading = plain(self._hand.heading)
        for pattern, variant in self._site.GAMES.items():
            if re.search(pattern, heading):
                return variant
        raise BadHandError("its game is not no-limit or fixed-limit hold'em, or pot-limit Omaha")

    def _check_is_whole(self) -> None:
        for found in self._matches(_UNSTORABLE):
            reasons = (why for sign, why in _CANNOT_STORE.items() if re.match(sign, found.string))
            raise BadHandError(next(reasons))
        if not self._matches(self._site.ENDING):
            raise BadHandError(_NO_RESULT)
        if len(self._buttons()) > 1:
            raise BadHandError("it runs into another hand, whose first line is missing")

    def _read_stacks(self) -> dict[str, Decimal]:
        """Read the stacks. At a table with a cap, no more than that is in play."""
        cap = FullTilt.CAP.search(plain(self._hand.heading))
        most = Decimal(cap["cap"] if cap else "inf")
        unknown = {getattr(self._site, "PLACEHOLDER_STARTING_STACK", None): Decimal("inf")}
        return {
            found["player"]: min(unknown.get(stack, stack), most)
            for found in reversed(self._matches(self._site.STARTING_STACKS))  # the first counts
            for stack in [Decimal(found["starting_stack"])]
        }

    def _post(self) -> tuple[str | None, str | None]:
        """Post the antes and blinds, and return who posts the small blind and the big one."""
        site = self._site
        for found in self._matches(site.ANTE_POSTING):
            self._antes[found["player"]] += Decimal(found["ante"])
        for found in self._matches(site.ANTE_RETURNING):
            self._antes.pop(found["player"], None)
        blinds: dict[bool, str] = {}
        for found in self._matches(site.BLIND_OR_STRADDLE_POSTING):
            blinds.setdefault(bool(_SMALL_BLIND.search(found.string)), found["player"])
            self._blinds[found["player"]] += Decimal(found["blind_or_straddle"])
        straddlers = set()
        for found in self._matches(site.OTHER_POSTING):
            self._blinds[found["player"]] += _total(found.string)
            straddlers |= {found["player"]} if "straddle" in found.string else set()
        small, big = blinds.get(True), blinds.get(False)
        # The others post to join the game: a big blind is live, and anything else is dead.
        size = self._blinds[big] if big else Decimal(0)
        for player in self._blinds.keys() - {small, big, *straddlers}:
            live = min(self._blinds[player], size)
            live *= live == size or site.HAS_LIVE_SMALL_POSTS
            self._antes[player] += self._blinds[player] - live
            self._blinds[player] = live
            self._late.add(player)
        self._bets.update(self._blinds)
        self._wagered.update(self._blinds)
        return small, big

    def _seat(self, small: str | None, big: str | None) -> tuple[list[str], dict[str, int]]:
        """List those who were dealt in, by position, and give their seats."""
        site = self._site
        moves = site.FOLDING, site.CHECKING_OR_CALLING, site.COMPLETION_BETTING_OR_RAISING
        playing = {found["player"] for move in moves for found in self._matches(move)}
        playing |= {*self._antes, *self._blinds}
        seats = {found["player"]: int(found["seat"]) for found in self._matches(site.SEATS)}
        if not playing <= seats.keys() & self._stacks.keys():
            raise BadHandError("a player's seat or stack cannot be read")
        if len(playing) < 2:
            raise BadHandError("it has no two players who can be read")
        # The small blind is the surer sign, since a button may be dead or misplaced.
        button = -1 if small else max(self._buttons(), default=-1)
        first = small or big or min(playing)
        return site.in_order(button, first, {each: seats[each] for each in playing}), seats

    def _in_the_blinds(self, small: str | None, big: str | None) -> tuple[str | None, str]:
        """Say who has the blinds, counting those whom the ante left with nothing to post."""
        due = self._players[1::-1] if len(self._players) == 2 else self._players[:2]
        broke = [each if self._antes[each] == self._stacks[each] else None for each in due]
        if not (big := big or broke[1]) or big not in due:
            raise BadHandError("nobody posts a big blind in turn")
        return small or broke[0], big

    def _buttons(self) -> list[int]:
        lines = (text for text, _ in self._hand.lines if text[0] not in self._hand.names)
        return [
            int(each["final_seat"]) for each in map(self._site.FINAL_SEAT.search, lines) if each
        ]

    def _stakes(self) -> dict[str, Any]:
        """Give PHH's fields for the forced bets, at full size even where a stack was short."""
        antes, blinds, is_limit = self._antes.copy(), self._blinds.copy(), self._variant == "FT"
        stated = _STAKES.search(plain(self._hand.heading))
        low, high = map(Decimal, stated.groups()) if stated else (0, 0)
        sizes = (Decimal(low) // 2, low) if is_limit else (low, high)
        for player, size in zip((self._small, self._big), sizes, strict=True):
            if player and self._antes[player] + self._blinds[player] == self._stacks[player]:
                blinds[player] = max(blinds[player], Decimal(size))
        for player in self._players:
            if antes[player] == self._stacks[player]:
                antes[player] = max(antes.values())
        big_blind = max(blinds[self._big], blinds[self._small or self._big])
        order = self._players[:: -1 if len(self._players) == 2 else 1]
        return {
            "antes": [antes[each] for each in order],
            "ante_trimming_status": len({antes[each] for each in order}) == 1,
            "blinds_or_straddles": [blinds[p] * (-1 if p in self._late else 1) for p in order],
            "min_bet": big_blind,
            "small_bet": big_blind,
            "big_bet": high if low == big_blind else 2 * big_blind,
        }

    def _betting(self) -> Iterator[tuple[str, str]]:
        """Yield each line of the board or the betting, with its action in PHH."""
        site, bets, dealt = self._site, self._bets, set()
        for text, written in self._hand.lines:
            place = repr(written[:60])
            if (found := site.BOARD_DEALING.match(text)) and text not in dealt:
                dealt.add(text)  # Ongame tells the board again after an all-in
                bets.clear()
                yield place, f"d db {site.cards(found)}"
            elif found := self._match(site.FOLDING, text):
                self._folded.add(found["player"])
                yield place, f"{self._p(found['player'])} f"
            elif found := self._match(site.CHECKING_OR_CALLING, text):
                player, price = found["player"], site.CALL_AMOUNT.search(text)
                self._bet_to(player, bets[player] + Decimal(price["amount"] if price else 0))
                yield place, f"{self._p(player)} cc"
            elif found := self._match(site.COMPLETION_BETTING_OR_RAISING, text):
                player, total = found["player"], site.raised_to(found, bets)
                is_raise = self._is_raise(player, total)
                self._bet_to(player, total)
                yield place, f"{self._p(player)} {f'cbr {total}' if is_raise else 'cc'}"

    def _is_raise(self, player: str, total: Decimal) -> bool:
        """Whether a bet tops the others, and anyone has the chips to answer it."""
        top = max(self._bets.values(), default=0)
        return total > top and any(
            self._stacks[other] - self._antes[other] - self._wagered[other] + self._bets[other]
            > top
            for other in self._players
            if other != player and other not in self._folded
        )

    def _bet_to(self, player: str, total: Decimal) -> None:
        self._wagered[player] += total - self._bets[player]
        self._bets[player] = total

    def _holes(self) -> dict[str, str]:
        """Gather each player's cards, from wherever the text gives the most of them."""
        site, holes = self._site, dict.fromkeys(self._players, "")
        for pattern in (site.HOLE_DEALING, site.HOLE_CARDS_SHOWING, site.HOLE_CARDS_MUCKING):
            for found in self._matches(pattern):
                if (player := found["player"]) in holes:
                    holes[player] = max(holes[player], site.cards(found), key=len)
        size = 2 * GAMES[VARIANTS[self._variant]].hole_cards
        return {player: cards.ljust(size, "?") for player, cards in holes.items()}

    def _showdown(self, holes: dict[str, str], collected: Amounts) -> Iterator[str]:
        """Yield the shows and mucks. Whoever neither shows a whole hand nor collects has mucked."""
        shown = {each["player"]: each for each in self._matches(self._site.HOLE_CARDS_SHOWING)}
        staying = [each for each in self._players if each not in self._folded]
        for player in staying if len(staying) > 1 else ():
            cards = holes[player]
            has_shown = player in shown and "?" not in cards
            yield f"{self._p(player)} sm {cards if has_shown or collected[player] else ''}"

    def _results(self) -> tuple[Amounts, dict[str, Decimal]]:
        """Work out what each player took from the pot, and what it won or lost."""
        site, players = self._site, self._players
        called = {each: self._antes[each] + self._wagered[each] for each in players}
        # Even antes count as bets do, so one that nobody matches goes back too.
        matched = called if self._stakes()["ante_trimming_status"] else self._wagered
        top, *others = sorted(players, key=matched.__getitem__, reverse=True)
        uncalled = matched[top] - max(map(matched.__getitem__, others), default=0)
        called[top] -= uncalled
        collected: Amounts = defaultdict(Decimal)
        collected[top] -= uncalled * site.COLLECTS_UNCALLED_BET
        for found in self._matches(site.COLLECTING):
            player, net = found["player"], found.groupdict().get("net")
            taken = Decimal(net) + called.get(player, 0) if net else Decimal(found["amount"])
            collected[player] += taken
        pot, paid_out = sum(called.values()), sum(collected[each] for each in players)
        stated = self._matches(site.ENDING)[-1].groupdict().get("rake")
        rake = max(pot - paid_out, 0) if stated is None else _total(stated)
        if stated is not None and paid_out + rake == pot + uncalled:  # as Absolute counts a walk
            collected[top] -= uncalled
            paid_out -= uncalled
        if not paid_out or min(collected.values()) < 0:
            raise BadHandError(_NO_RESULT)
        if abs(pot - paid_out - rake) > ROUNDING:
            raked = "" if stated is None else f" and {rake} is raked"
            raise BadHandError(f"its bets come to {pot}, but {paid_out} is collected{raked}")
        return collected, {each: collected[each] - called[each] for each in players}

    def _matches(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        return [found for text, _ in self._hand.lines if (found := self._match(pattern, text))]

    def _match(self, pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
        """Match a line, unless it is chat that only quotes an action."""
        found = pattern.match(text)
        is_chat = (
            found and "player" in pattern.groupindex and found["player"] not in self._hand.names
        )
        return None if is_chat else found

    def _p(self, player: str) -> str:
        return f"p{self._players.index(player) + 1}"


def _total(text: str) -> Decimal:
    return sum(map(Decimal, re.findall(r"\d+(?:\.\d+)?", text)), Decimal(0))
