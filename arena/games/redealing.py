"""Which cards of a deal one player has seen, and dealing the others at random.

A partial deal has the cards that are known in their places. Any other is `UNKNOWN`, or is left
off the end.
"""

from collections.abc import Sequence
from random import Random

from arena.errors import ArenaError
from arena.games.actions import DISCARD, Move
from arena.games.cards import UNKNOWN, Cards, draw
from arena.games.game import AnyView, Deal, Game, Hand


def seen_in_view(game: Game, view: AnyView, rng: Random) -> Deal:
    """Make the partial deal that a view shows. A discard's old place in its hand is random."""
    if game.seen:
        return game.seen(view)
    holes = [
        _with_discards(game, (), view.hole * (position == view.position), discards, rng)
        for position, discards in enumerate(_discards(game, view.history, len(view.setup.seats)))
    ]
    return Deal(tuple(holes), view.board)


def seen_in_hand(game: Game, hand: Hand, position: int, rng: Random) -> Deal:
    """Make the partial deal that one player has seen, whether or not it is to act."""
    holes = [
        _with_discards(game, dealt[: game.face_up], (), discards, rng)
        for dealt, discards in zip(
            hand.holes, _discards(game, hand.history, len(hand.holes)), strict=True
        )
    ]
    holes[position] = hand.holes[position]
    return Deal(tuple(holes), hand.board)


def dealt_around(game: Game, known: Deal, rng: Random) -> Deal:
    """Complete a partial deal, so that every deal with its cards is as likely as any other."""
    parts, entropy = (*known.holes, known.runout), rng.getrandbits(512)
    if game.shuffler:  # an endless shoe, in which no card says anything of another
        holes, runout = game.shuffler(entropy, len(known.holes))
        sizes = [*map(len, holes), len(runout)]
        spare = iter([card for cards in (*holes, runout) for card in cards])
    else:
        sizes = [game.hole_cards] * len(known.holes) + [max(game.streets.values())]
        taken = [card for cards in parts for card in cards if card != UNKNOWN]
        if len(gone := set(taken)) < len(taken):
            raise ArenaError(f"{max(taken, key=taken.count)} is dealt twice.")
        rest = tuple([card for card in game.deck if card not in gone])
        spare = iter(draw(entropy, sum(sizes) - len(taken), rest))
    dealt = []
    for cards, size in zip(parts, sizes, strict=True):
        if len(cards) > size:
            raise ArenaError(
                f"{' '.join(cards)} is too many cards: {game.title} deals {size} there."
            )
        places = (*cards, *[UNKNOWN] * (size - len(cards)))
        dealt.append(tuple([next(spare) if card == UNKNOWN else card for card in places]))
    return Deal(tuple(dealt[:-1]), dealt[-1])


def _discards(game: Game, history: Sequence[Move], players: int) -> list[list[str]]:
    """List by position the cards that were discarded face up."""
    discards: list[list[str]] = [[] for _ in range(players)]
    for move in history:
        if move.kind == DISCARD:
            discards[move.position].append(game.deck[move.amount])
    return discards


def _with_discards(
    game: Game, face_up: Cards, held: Cards, discards: Sequence[str], rng: Random
) -> Cards:
    """Lay out one player's known cards. Those that it gave up go back in at random places."""
    gone = [card for card in discards if card not in face_up and card not in held]
    if not gone and len(held) in (0, game.hole_cards):
        return face_up + held
    cards = list(held)
    for card in gone + [UNKNOWN] * (game.hole_cards - len(face_up) - len(held) - len(gone)):
        cards.insert(rng.randrange(len(cards) + 1), card)
    return (*face_up, *cards)
