"""The poker bot arena. `__all__` is its public interface: see docs/reference/python.md."""

from arena.api import (
    check_bot,
    compare,
    exploit,
    export_hands,
    find_hands,
    from_openspiel,
    import_hands,
    list_games,
    narrate,
    new_hand,
    read_decisions,
    read_leaderboard,
    read_stats,
    replay,
    review,
    run_sql,
    run_tournament,
    show_hand,
    solve,
    spot,
    train,
    tune,
    write_report,
)
from arena.bot import Bot, Judgement, MatchInfo
from arena.errors import ArenaError
from arena.games.actions import (
    CALL,
    FOLD,
    HIT,
    STAND,
    Action,
    Choice,
    IllegalActionError,
    Move,
    raise_to,
)
from arena.games.blackjack import BlackjackView, blackjack_total
from arena.games.flop import FlopHand, flop_game
from arena.games.game import FixedStakes, Game, Pot, Result
from arena.games.hand_names import HandName
from arena.games.stepping import Hand
from arena.games.views import Outcome, View
from arena.plugins.given import BotLike
from arena.protocols.pypokerengine.wrapper import as_player
from arena.trainer import Gym, Trainer
from arena.weights import Weights, load_weights

__all__ = [
    "CALL",
    "FOLD",
    "HIT",
    "STAND",
    "Action",
    "ArenaError",
    "BlackjackView",
    "Bot",
    "BotLike",
    "Choice",
    "FixedStakes",
    "FlopHand",
    "Game",
    "Gym",
    "Hand",
    "HandName",
    "IllegalActionError",
    "Judgement",
    "MatchInfo",
    "Move",
    "Outcome",
    "Pot",
    "Result",
    "Trainer",
    "View",
    "Weights",
    "as_player",
    "blackjack_total",
    "check_bot",
    "compare",
    "exploit",
    "export_hands",
    "find_hands",
    "flop_game",
    "from_openspiel",
    "import_hands",
    "list_games",
    "load_weights",
    "narrate",
    "new_hand",
    "raise_to",
    "read_decisions",
    "read_leaderboard",
    "read_stats",
    "replay",
    "review",
    "run_sql",
    "run_tournament",
    "show_hand",
    "solve",
    "spot",
    "train",
    "tune",
    "write_report",
]
