import random

from pypokerengine.players import BasePokerPlayer


class Stock(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        if random.random() < 0.2 and valid_actions[2]["amount"]["min"] > 0:
            return "raise", valid_actions[2]["amount"]["min"]
        return "call", valid_actions[1]["amount"]


def setup_ai():
    return Stock()
