"""Bots in the layouts that people write, and a short match that shows whether one plays."""

from arena import run_tournament
from tests.support.bots import write
from tests.support.commands import by_label

ENGINE = """
    class BasePokerPlayer:
        def set_uuid(self, uuid):
            self.uuid = uuid

        def respond_to_ask(self, message):
            parts = (message[key] for key in ("valid_actions", "hole_card", "round_state"))
            return self.declare_action(*parts)

        def receive_notification(self, message):
            if message["message_type"] == "round_result_message":
                self.receive_round_result_message(None, None, message["round_state"])

        def receive_round_result_message(self, winners, hand_info, round_state):
            raise NotImplementedError
"""


def course_bot(path, engine="game", top=""):
    """A player for a renamed copy of the engine."""
    return write(
        path,
        f"from {engine}.players import BasePokerPlayer\n{top}\n"
        "class Mine(BasePokerPlayer):\n"
        "    def declare_action(self, valid_actions, hole_card, round_state):\n"
        "        return 'call', valid_actions[1]['amount']\n",
    )


def faults_of(*bots, isolation="none", **options):
    """Play the bots with `caller`, and give the number of faults of each."""
    board = run_tournament([*bots, "caller"], hands=6, isolation=isolation, workers=1, **options)
    return {label: row.faults for label, row in by_label(board).items() if label != "caller"}
