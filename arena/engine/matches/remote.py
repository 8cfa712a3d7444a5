"""One of our bots at somebody else's ACPC dealer."""

import logging
import socket
from contextlib import closing
from dataclasses import dataclass
from hashlib import blake2b

from arena.bot import MatchInfo
from arena.engine.matches.referee import Referee
from arena.engine.seats.house_rules import AcpcRulesSeat
from arena.engine.seats.isolation import Isolation
from arena.errors import ArenaError
from arena.games.rules import Rules
from arena.games.showdown import UnknownCardsError
from arena.plugins.spec import BotSpec, Profile
from arena.protocols.acpc.lines import lines_from
from arena.protocols.acpc.states import VERSION_LINE, parse_state, token_of

log = logging.getLogger("arena")

CONNECT_SECONDS = 30
ANY_NUMBER_OF_HANDS = 10**6  # the protocol does not say how many there will be


@dataclass
class RemoteScore:
    bot: str
    hands: int = 0
    won: int = 0  # chips, by our dealer's count
    faults: int = 0


def play_remotely(
    spec: BotSpec, address: tuple[str, int], rules: Rules, isolation: Isolation, seed: str
) -> RemoteScore:
    """Play until the dealer hangs up."""
    (profile,) = isolation.profiles([spec])
    if not isinstance(profile, Profile):
        raise ArenaError(f"{spec.label} cannot play: {profile}")
    if not profile.plays(rules.game):
        raise ArenaError(f"{spec.label} does not play {rules.game}.")
    score = RemoteScore(spec.label)
    with closing(AcpcRulesSeat(isolation.seat_for(spec))) as seat:
        bot_seed = int.from_bytes(blake2b(seed.encode(errors="replace"), digest_size=16).digest())
        referee = Referee(seat, MatchInfo(rules, 0, ANY_NUMBER_OF_HANDS), bot_seed)
        referee.open()
        referee.start()
        with _connect(address) as dealer:
            for line in lines_from(dealer):
                if answer := _answer(line, rules, referee, score):
                    dealer.sendall(f"{line}:{answer}\r\n".encode())
                while referee.unrecorded:
                    log.warning("%s: %s: %s", spec.label, *referee.unrecorded.pop(0))
    score.faults = referee.fault_counts.total()
    return score


def _answer(line: str, rules: Rules, referee: Referee, score: RemoteScore) -> str:
    try:
        position, hand = parse_state(line, rules)
        result = hand.result() if hand.actor is None else None
    except (ValueError, UnknownCardsError) as error:
        raise ArenaError(
            f"The dealer sent {line[:200]!r}, but {str(error) or 'it shows no cards'}. "
            "Pass the dealer's own game definition with --game-file."
        ) from None
    if result:
        score.hands += 1
        score.won += result.won[position]
        if referee.listens:
            referee.end_hand(hand.outcome(position, result))
    if hand.actor != position:
        return ""
    return token_of(referee.decide(view := hand.view()), view)


def _connect(address: tuple[str, int]) -> socket.socket:
    try:
        dealer = socket.create_connection(address, CONNECT_SECONDS)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise ArenaError(f"Cannot reach a dealer at {address[0]}:{address[1]}: {reason}.") from None
    dealer.settimeout(None)
    dealer.sendall(f"{VERSION_LINE}\r\n".encode())
    return dealer
