"""A Keras net for six-player no-limit; see docs/methods/sixnet.md."""
