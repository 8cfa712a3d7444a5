"""What the dealer's thread hands to the browser's side. All of it is the person's to see."""

from typing import NamedTuple

from arena.games.views import View
from arena.protocols.pypokerengine.encoding import Message


class Notes(NamedTuple):
    """What PyPokerGUI has no place for. Cards are spelled as it names their pictures."""

    stakes: str = ""
    holdings: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a name and its cards
    faults: tuple[str, ...] = ()


class Scene(NamedTuple):
    message: Message  # in PyPokerEngine's shape
    notes: Notes
    question: View | None = None  # if the person is to act
