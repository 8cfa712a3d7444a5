"""A stored hand of blackjack in words."""

from collections.abc import Iterator, Sequence

from arena.games.blackjack import blackjack_total
from arena.games.cards import Cards, split_cards
from storage.records import HandRecord

_RESULTS = {1: "wins", 0: "pushes", -1: "loses"}


def blackjack_sections(
    title: str, hand: HandRecord, players: Sequence[str]
) -> Iterator[tuple[str, list[str]]]:
    """Each has a heading and lines."""
    names, hands = [*players, "The dealer"], list(map(split_cards, [*hand.cards, hand.board]))
    held = list(zip(names, hands, strict=True))
    yield title, [f"{' '.join(cards[:2])}  {name}" for name, cards in held]
    everyone_bust = all(blackjack_total(cards) > 21 for cards in hands[:-1])
    drawing = held[:-1] if everyone_bust else held
    yield "Draw", [f"{name} {step}" for name, cards in drawing for step in _steps(cards)]
    results = [
        f"{player} {_RESULTS[round(won)]}: {score_of(cards, hand.board)}"
        for player, cards, won in zip(players, hand.cards, hand.won, strict=True)
    ]
    yield "Result", results


def score_of(cards: str, dealers: str) -> str:
    """Such as `19 to 20`, a player's total coming first."""
    total, dealer = (blackjack_total(split_cards(each)) for each in (cards, dealers))
    return "bust" if total > 21 else f"{total} to {'a bust' if dealer > 21 else dealer}"


def _steps(cards: Cards) -> Iterator[str]:
    for held in range(2, len(cards)):
        yield f"hits on {blackjack_total(cards[:held])} and gets {cards[held]}"
    total = blackjack_total(cards)
    yield f"busts with {total}" if total > 21 else f"stands on {total}"
