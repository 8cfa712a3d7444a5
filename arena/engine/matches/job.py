"""Everything that decides a match, as plain data, and the randomness that follows from it."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from random import Random
from typing import NamedTuple

from arena.bot import MatchInfo
from arena.engine.seats.isolation import Isolation
from arena.games import GAMES
from arena.games.game import Deal
from arena.games.rules import Level, Rules
from arena.plugins.spec import BotSpec
from storage.records import AnswerRecord, MatchKey


class Player(NamedTuple):
    entry: int
    spec: BotSpec
    benched: tuple[str, str] | None = None  # the fault and its detail, if it forfeits unasked
    aivat: bool = False  # whether it plays by its published strategy
    batches: bool = False  # whether it has `act_many`
    interleaves: bool = False  # whether it may be asked about several unfinished hands in turn
    metered: bool = False
    own_draws: bool = False  # whether `aivat` draws with the numbers that its `act` would have had


class Job(NamedTuple):
    key: MatchKey
    rules: Rules
    players: tuple[Player, ...]  # by seat
    deals: range
    seed: str
    isolation: Isolation
    levels: tuple[Level, ...] | None = None  # given for a freezeout, even if the blinds never rise
    common_numbers: bool = False  # whether random numbers go with the cards, whoever holds them
    measures_luck: bool = True
    kept_answers: Sequence[AnswerRecord] = ()  # of metered bots, from before a stop

    @property
    def batched_seats(self) -> list[int]:
        """The seats that are asked in batches: none, if that could change anyone's play."""
        if self.levels is not None or not can_batch(self.players):
            return []
        return [seat for seat, player in enumerate(self.players) if player.batches]

    def match_info(self, seat: int) -> MatchInfo:
        """Give what a seat's bot is told as the match starts."""
        return MatchInfo(self.rules, seat, len(self.deals), self.levels or ())

    def seed_of_hand(self, seat: int, deal: int) -> int:
        """Seed a bot's generators again for one hand, where random numbers go with the cards."""
        return self._seed_for(b"hands", seat, deal)

    def seed_of_bot(self, seat: int) -> int:
        """Seed a bot's generators, with other numbers than those that draw its actions for it."""
        purpose = b"spare" if self.players[seat].own_draws else b"bots"
        return self._seed_for(purpose, seat, self.deals.start)

    def draws_for(self, seat: int) -> Random:
        """Make the generator that draws from a seat's strategy, ready for the first deal."""
        purpose = b"bots" if self.players[seat].own_draws else b"draws"
        return Random(self._seed_for(purpose, seat, self.deals.start))

    def turn_draws(self, draws: Random, seat: int, deal: int) -> None:
        """Ready that generator for a deal. A bot's own numbers run on through the match."""
        if not self.players[seat].own_draws:
            draws.seed(self._seed_for(b"draws", seat, deal))

    def _seed_for(self, purpose: bytes, seat: int, deal: int) -> int:
        """Derive a seat's seed without the table's number, so other tables change no match."""
        if self.common_numbers:
            return secret(self.seed, purpose, (deal, seat), size=16)
        versions = [player.spec.version for player in self.players]
        # Stored seeds depend on exactly these values, in this order. The house's way of playing
        # is not among them, so that each of its dealers meets the same play.
        rules = self.rules
        table = (
            rules.game,
            rules.seats,
            rules.stack,
            rules.small_blind,
            rules.big_blind,
            rules.ante,
        )
        identity = (versions, table, deal, self.key.rotation, seat)
        return secret(self.seed, purpose, identity, size=16)


def can_batch(players: Sequence[Player]) -> bool:
    """Whether a table has a bot with `act_many`, and nobody who needs one hand at a time."""
    return any(player.batches for player in players) and all(
        player.interleaves and not player.aivat for player in players
    )


def secret(seed: str, purpose: bytes, identity: object, size: int = 7) -> int:
    """Derive a random number of `size` bytes from the seed."""
    digest = blake2b(repr(identity).encode(), key=_key(seed, purpose), digest_size=size).digest()
    return int.from_bytes(digest)


def shuffled(seed: str, game: str, players: int, deal: int) -> Deal:
    return GAMES[game].shuffle(_entropy(seed, deal), players)


def shuffled_run(seed: str, game: str, players: int, deals: range) -> list[Deal]:
    return _shuffled_run(seed, game, players, deals, GAMES.plugin(game))


# Every rotation and table of a run asks for the same ones. An edited game keeps its name.
@lru_cache(maxsize=1)
def _shuffled_run(seed: str, game: str, players: int, deals: range, _code: object) -> list[Deal]:
    shuffle = GAMES[game].shuffle
    return [shuffle(_entropy(seed, deal), players) for deal in deals]


def _entropy(seed: str, deal: int) -> int:
    return int.from_bytes(blake2b(deal.to_bytes(8), key=_key(seed, b"decks")).digest())


@lru_cache(maxsize=16)
def _key(seed: str, purpose: bytes) -> bytes:
    """Derive a key for one purpose, so that a bot's numbers say nothing of the deck."""
    return blake2b(seed.encode(errors="replace"), person=purpose).digest()
