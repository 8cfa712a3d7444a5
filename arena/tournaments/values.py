"""The readers of values, for the modules that have not moved to `arena.options`."""

from arena.options.values import one_of, rate, text, whole_number, yes_or_no

__all__ = ["one_of", "rate", "text", "whole_number", "yes_or_no"]
