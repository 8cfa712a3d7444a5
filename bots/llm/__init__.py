"""A player that asks a language model, through an OpenAI-compatible chat route."""
