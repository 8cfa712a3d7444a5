"""`arena.env`: the dealer as PettingZoo and Gymnasium environments, and policies as bots."""
