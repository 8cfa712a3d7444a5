"""An author's tools: starting, checking, training and exploiting a bot, and solving a spot."""
