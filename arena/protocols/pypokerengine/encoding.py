"""Cards, hands and pots as PyPokerEngine writes them. Its cards are suit first: `SA` for `As`.

Its encoders are slow and every listener at a table needs the same answers, so they are cached.
Callers get copies, because a bot may edit what it is given.
"""

from functools import lru_cache
from typing import Any

from pypokerengine.engine.card import Card
from pypokerengine.engine.data_encoder import DataEncoder
from pypokerengine.engine.hand_evaluator import HandEvaluator
from pypokerengine.engine.pay_info import PayInfo
from pypokerengine.engine.player import Player

from arena.games.cards import DECK, Cards, category_of, rank_of

Message = dict[str, Any]

TO_ENGINE = {card: card[1].upper() + card[0] for card in DECK}

_ENGINE_CARDS = {ours: Card.from_str(theirs) for ours, theirs in TO_ENGINE.items()}
_STRAIGHTS = {"straight": "STRAIGHT", "straight flush": "STRAIGHTFLASH"}


def hand_info(hole: Cards, board: Cards) -> Message:
    return {part: values.copy() for part, values in _hand_info(hole, board).items()}


def pot_info(players: list[Player]) -> Message:
    pots = _pot_info(tuple([(x.uuid, x.pay_info.amount, x.pay_info.status) for x in players]))
    side = [{"amount": pot["amount"], "eligibles": pot["eligibles"][:]} for pot in pots["side"]]
    return {"main": pots["main"].copy(), "side": side}


@lru_cache(maxsize=16)
def _hand_info(hole: Cards, board: Cards) -> Message:
    """The stock description of a hand, which knows every category but misses the wheel."""
    info: Message = HandEvaluator.gen_hand_rank_info(
        [_ENGINE_CARDS[card] for card in hole], [_ENGINE_CARDS[card] for card in board]
    )
    strength = _STRAIGHTS.get(category_of(rank_of(hole + board)))
    if strength and strength != info["hand"]["strength"]:
        info["hand"] = {"strength": strength, "high": 1, "low": 0}  # named by its lowest card
    return info


@lru_cache(maxsize=256)
def _pot_info(payments: tuple[tuple[str, int, int], ...]) -> Message:
    players = [Player(uuid, 0) for uuid, _, _ in payments]
    for player, (_, amount, status) in zip(players, payments, strict=True):
        player.pay_info = PayInfo(amount, status)
    pots: Message = DataEncoder.encode_pot(players)
    return pots
