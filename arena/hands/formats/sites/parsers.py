"""PokerKit's parser for each site, with patterns for what it passes over or misreads.

It knows only no-limit hold'em, only Absolute's antes, and no dead blinds, straddles or rakes. Its
patterns for winnings miss most showdowns. Every pattern here sees lines without currency signs or
thousands separators.
"""

import re
from collections import defaultdict
from decimal import Decimal
from re import Pattern
from typing import Any, ClassVar

from pokerkit import notation, parse_value
from pokerkit.utilities import UNMATCHABLE_PATTERN

PLAYERS = "".join(map(chr, range(0xE000, 0xE100)))  # these characters stand in for names

_PARTS = {
    "PLAYER": f"(?P<player>[{PLAYERS[0]}-{PLAYERS[-1]}])",
    "AMOUNT": r"(?P<amount>\d[\d.]*)",
    "ANTE": r"(?P<ante>\d[\d.]*)",
    "CARDS": r"(?P<cards>[\dTJQKAcdhs ,]+)",
}


def _pattern(text: str) -> Pattern[str]:
    return re.compile(text.format_map(_PARTS))


class Site(notation.REParser):
    """What the arena needs of a parser. PokerKit's own last step, which deals, is never run."""

    GAMES: ClassVar[dict[str, str]]  # PHH's variant, by a pattern for the hand's heading
    OTHER_POSTING: ClassVar[Pattern[str]]  # a late blind, a dead one or a straddle
    ANTE_RETURNING: ClassVar[Pattern[str]] = UNMATCHABLE_PATTERN
    HOLE_CARDS_MUCKING: ClassVar[Pattern[str]] = UNMATCHABLE_PATTERN
    COLLECTING: ClassVar[Pattern[str]]  # has an `amount`, or else the player's `net` result
    COLLECTS_UNCALLED_BET: ClassVar[bool] = False
    HAS_LIVE_SMALL_POSTS: ClassVar[bool] = False  # whether a second small blind counts as a bet
    CALL_AMOUNT: ClassVar[Pattern[str]] = _pattern("{AMOUNT}")
    ENDING: ClassVar[Pattern[str]]  # only a whole hand has it; it has any stated `rake`
    REWORDINGS: ClassVar[dict[str, str]] = {}  # into the words that PokerKit expects

    def in_order(self, button: int, first_blind: str, seats: dict[str, int]) -> list[str]:
        """List the players from the left of the button, or else from the first blind."""
        players = sorted(seats, key=seats.__getitem__)
        posted = defaultdict(int, {first_blind: 1})
        # iPoker's parser has a version of its own, which leaves out players who never act.
        return notation.REParser._get_ordered_players(
            self, "", button, posted, players, sorted(seats.values())
        )

    def raised_to(self, found: re.Match[str], bets: defaultdict[str, Any]) -> Decimal:
        """Work out a player's whole bet after a line that bets or raises."""
        amount, line = parse_value(found["amount"]), found.string
        total = self._get_completion_betting_or_raising_to_amount
        return Decimal(total(bets, found["player"], amount, line))

    def cards(self, found: re.Match[str]) -> str:
        return self._format_cards(found)

    def facts(self, heading: str) -> dict[str, Any]:
        """Read the hand's number, date, time and table, as PHH's fields."""
        return self._parse_variables(heading, parse_value)


class PokerStars(Site, notation.PokerStarsParser):
    # A word before the name makes another game of it, as in "6+ Hold'em" and "5 Card Omaha".
    _BEFORE = r"(?:[:(}]|(?:\d|[A-Z]{2}|Freeroll) ) *"
    GAMES: ClassVar = {
        f"{_BEFORE}Hold'em No Limit": "NT",
        f"{_BEFORE}Hold'em Limit": "FT",
        f"{_BEFORE}Omaha Pot Limit": "PO",
    }
    ANTE_POSTING = _pattern("{PLAYER}: posts the ante {ANTE}")
    OTHER_POSTING = _pattern("{PLAYER}: posts (small & big blinds|straddle) ")
    # "Raises 20 to 60" is read by its total, since exporters differ on the first amount.
    COMPLETION_BETTING_OR_RAISING = _pattern(r"{PLAYER}: (bets|raises( [\d.]+)? to) {AMOUNT}")
    HOLE_CARDS_SHOWING = _pattern(r"{PLAYER}: shows \[{CARDS}\]")
    HOLE_CARDS_MUCKING = _pattern(r"Seat \d+: {PLAYER} .*mucked \[{CARDS}\]")
    COLLECTING = _pattern("{PLAYER} collected {AMOUNT} from ")
    ENDING = _pattern(r"Total pot [^|]*\| Rake (?P<rake>.+)")
    VARIABLES: ClassVar = notation.PokerStarsParser.VARIABLES | {
        "hand": (re.compile(r"#(?P<hand>\d+):"), int)
    }

    def raised_to(self, found: re.Match[str], bets: defaultdict[str, Any]) -> Decimal:
        return Decimal(found["amount"])


class FullTilt(Site, notation.FullTiltPokerParser):
    GAMES: ClassVar = {
        "(-|Cap) (No Limit|NL) Hold'em - ": "NT",
        "(-|Cap) (Limit|FL) Hold'em - ": "FT",
        "(-|Cap) (Pot Limit|PL) Omaha( Hi)? - ": "PO",
    }
    ANTE_POSTING = _pattern("{PLAYER} antes {ANTE}")
    OTHER_POSTING = _pattern(r"{PLAYER} (posts (a dead small blind of )?|straddles? )\d")
    HOLE_DEALING = notation.PokerStarsParser.HOLE_DEALING
    HOLE_CARDS_MUCKING = PokerStars.HOLE_CARDS_MUCKING
    COLLECTING = _pattern(r"Seat \d+: {PLAYER} .*(collected|won) \({AMOUNT}\)")
    ENDING = PokerStars.ENDING
    VARIABLES: ClassVar = notation.FullTiltPokerParser.VARIABLES | {
        "hand": PokerStars.VARIABLES["hand"]
    }


class PartyPoker(Site, notation.PartyPokerParser):
    GAMES: ClassVar = {
        "NL +(Texas )?Hold'?em": "NT",
        r"(FL|USD|EUR|GBP|/\S+) +Texas Hold'em": "FT",
        "PL +Omaha( Hi)? ?- ?[A-Z][a-z]+day": "PO",
    }
    ANTE_POSTING = _pattern(r"{PLAYER} posts ante \[{ANTE}")
    OTHER_POSTING = _pattern(r"{PLAYER} posts big blind \+ dead ")
    HOLE_DEALING = _pattern(r"Dealt to {PLAYER} \[{CARDS}\]")
    HOLE_CARDS_MUCKING = _pattern(r"{PLAYER} doesn't show \[{CARDS}\]")
    COLLECTING = _pattern("{PLAYER} wins {AMOUNT} +[A-Za-z]")
    COLLECTS_UNCALLED_BET = HAS_LIVE_SMALL_POSTS = True
    ENDING = _pattern(r"{PLAYER} wins [\d.]+ +(chips|[A-Z]{{3}})( from the main pot.*|\.?)$")
    REWORDINGS: ClassVar = {
        r"\( *([\d.]+) *(?:[A-Z]{3} *)?\)": r"( \1 chips )",
        r"\[ *([\d.]+) *(?:[A-Z]{3} *)?\]\.?": r"[\1 chips].",
        r"\*\* +: +\[": "** [",
        "^seat ": "Seat ",
    }


class Ongame(Site, notation.OngameNetworkParser):
    GAMES: ClassVar = {
        r"\(NO_LIMIT TEXAS_HOLDEM ": "NT",
        r"\(LIMIT TEXAS_HOLDEM ": "FT",
        r"\(POT_LIMIT OMAHA_HI ": "PO",
    }
    SEATS = _pattern(r"Seat (?P<seat>\d+): {PLAYER} \([\d.]+\)$")
    STARTING_STACKS = _pattern(r"Seat \d+: {PLAYER} \((?P<starting_stack>[\d.]+)\)$")
    ANTE_POSTING = _pattern(r"{PLAYER} posts ante \(?{ANTE}")
    OTHER_POSTING = _pattern("{PLAYER} posts dead blind ")
    HOLE_DEALING = _pattern(r"Dealing to {PLAYER}: \[{CARDS}\]")
    COLLECTING = _pattern(r"Seat \d+: {PLAYER} \([\d.]+\), net: (?P<net>[-+]?[\d.]+)")
    ENDING = _pattern("Rake taken: (?P<rake>.+)")
    VARIABLES: ClassVar = notation.OngameNetworkParser.VARIABLES | {
        "hand": (re.compile(r"History for hand (?P<hand>\S+)"), str)
    }


class Absolute(Site, notation.AbsolutePokerParser):
    _SEATING = r"( \(1 on 1\)| [A-Za-z ]+ Tournament)? +"
    GAMES: ClassVar = {
        f"Holdem{_SEATING}No Limit": "NT",
        r"(?i:Holdem( \(1 on 1\))? +Normal) \d": "FT",
        f"Omaha{_SEATING}Pot Limit": "PO",
    }
    ANTE_RETURNING = _pattern("{PLAYER} - Ante returned ")
    OTHER_POSTING = _pattern(r"{PLAYER} - Posts \d")
    HOLE_DEALING = _pattern(r"Dealt to {PLAYER} \[{CARDS}\]")
    HOLE_CARDS_MUCKING = _pattern(r"Seat \d+: {PLAYER} .*\[Mucked\] \[{CARDS}\]")
    COLLECTING = _pattern("{PLAYER} Collects {AMOUNT} from (main|side) pot")
    ENDING = _pattern(r"Total Pot\([^|]*\)(?P<rake>( \| (Jackpot )?Rake \([\d.:]+\))*)$")
    REWORDINGS: ClassVar = {r"Posts dead ([\d.]+) dead .*": r"Posts \1"}
    VARIABLES: ClassVar = notation.AbsolutePokerParser.VARIABLES | {
        "hand": (re.compile(r"Stage #C?(?P<hand>\d+)"), int)
    }


class IPoker(Site, notation.IPokerNetworkParser):
    GAMES: ClassVar = {
        "<gametype>Holdem NL": "NT",
        "<gametype>Holdem L ": "FT",
        "<gametype>Omaha PL": "PO",
    }
    ANTE_POSTING = _pattern('<action player="{PLAYER}" type="15" sum="{ANTE}"')
    OTHER_POSTING = UNMATCHABLE_PATTERN
    HOLE_CARDS_SHOWING = notation.IPokerNetworkParser.HOLE_DEALING  # it records no shows
    CALL_AMOUNT = _pattern('sum="{AMOUNT}"')
    COLLECTING = _pattern('<player .*name="{PLAYER}".* win="{AMOUNT}"')
    ENDING = _pattern("</game>")
    REWORDINGS: ClassVar = {' type="7" ': ' type="6" '}  # going all-in adds chips, as type 6 does


class OldIPoker(IPoker):
    """Sessions that name no client version, whose winnings count an uncalled bet."""

    COLLECTS_UNCALLED_BET = True


SITES: dict[str, Site] = {
    "pokerstars": PokerStars(),
    "full_tilt": FullTilt(),
    "partypoker": PartyPoker(),
    "ongame": Ongame(),
    "absolute": Absolute(),
    "ipoker": IPoker(),
    "old ipoker": OldIPoker(),
}
