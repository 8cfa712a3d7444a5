"""Filling the templates."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from arena._support.kinds import KINDS
from arena.analysis.leaderboards.standings import answers_in_words
from arena.analysis.reports.charts import COLOURS, SYMBOLS
from arena.analysis.reports.privacy import public_text
from arena.analysis.reports.wording import terms_of
from arena.analysis.reviews.leaks import caveats_of, loss_in_words, rate_in_words
from arena.games.cards import split_cards
from arena.hands.search.links import command_for


def render(template: str, **data: Any) -> str:
    return environment().get_template(template).render(data)


def _number(value: float, pattern: str = ",") -> str:
    return format(value, pattern).replace("-", "−")


def _capitalize(text: str) -> str:
    """Begin with a capital. Jinja's own filter would also write "Pot-limit omaha"."""
    return text[:1].upper() + text[1:]


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("arena.analysis.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    made.filters.update(number=_number, public=public_text, split_cards=split_cards)
    made.filters.update(capitalize=_capitalize)
    made.globals.update(colours=COLOURS, symbols=SYMBOLS, plotly=lambda: Markup(get_plotlyjs()))
    made.globals.update(terms_of=terms_of, KINDS=KINDS, command_for=command_for)
    made.globals.update(caveats_of=caveats_of, loss_in_words=loss_in_words)
    made.globals.update(rate_in_words=rate_in_words, answers_in_words=answers_in_words)
    return made
