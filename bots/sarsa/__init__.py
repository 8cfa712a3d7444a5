"""`sarsa`: SARSA for blackjack, with a Keras net as its Q. See docs/reference/blackjack.md."""
