"""PyPokerGUI's installed templates, patched as they are loaded. Its files are never changed."""

import re
from importlib.resources import files
from pathlib import Path

from tornado.template import Loader, Template

THEIR_FOLDER = Path(str(files("pypokergui.server")))
OUR_FOLDER = Path(__file__).parent

_ICON_NAME = (r"\{\{ 'android' .*?\}\}", "")  # ligatures of a web font; arena.css draws icons
_CARD_LIST = (r" : \{\{hole_card\}\}", "s")  # Python's list of the cards that are pictured below it
_CARD_NAME = (r'<img class="card"', '<img class="card" alt="{{ card }}"')

# For each template, patterns and what replaces them.
MENDS = {
    "index.html": [
        (r"<title>", '<link rel="icon" href="/static/images/poker_pot.png"><title>'),
        (r"<title>", '<meta name="viewport" content="width=device-width, initial-scale=1"><title>'),
        (r"<link [^>]*fonts\.googleapis[^>]*>", ""),
        # Most other themes fetch a web font.
        (r'https://maxcdn[^"]*\.css', "/bootswatch/cerulean/bootstrap.min.css"),
        (r'http://ajax[^"]*', "/jquery/jquery.min.js"),
        (r'<script src="https://maxcdn.*?</script>', ""),  # nothing uses Bootstrap's scripts
        (r'<img style="display:none".*>', ""),  # loaded ahead, for a server that blocks
        (r"</body>", '{% include "additions.html" %}</body>'),
    ],
    "waiting_room.html": [(r'type="submit"', 'type="submit" disabled')],  # until the socket opens
    "poker_game.html": [
        (r'(value="(?:fold|raise)") checked', r"\1"),
        (r"delcare", "declare"),
    ],
    "round_state.html": [
        (r"\)/2", ")//2"),  # Python 2's division
        (r"Next Player is\s*\[.*\]", "{{ round_state['turn'] }}&nbsp;</small></h3>"),
        (r'<div id="seats-lower"', r'<p id="uncalled">{{ round_state["uncalled"] }}</p>\g<0>'),
        _CARD_NAME,
    ],
    "player_game.html": [_ICON_NAME],
    "event_round_start.html": [_CARD_LIST, _CARD_NAME],
    "event_ask_action.html": [
        _CARD_LIST,
        _CARD_NAME,
        (r"(?s)<span>\{\{action\[.*?\['amount'\]\}\}</span>", "{{ action }}"),
        (r'<span style="display:none">.*', ""),
    ],
    "event_update_game.html": [(r"(?<=\s|>)\[ | \](?=\s|<)", "")],  # brackets, as if of lists
    "event_round_result.html": [
        (r'",".join', '", ".join'),
        (r"<th>hole-.*", ""),
        (
            r"(?s)\{% for hand in .*</tr>",
            "{% for name, hand in hand_info %}<tr><td>{{ name }}</td><td>{{ hand }}</td></tr>",
        ),
    ],
    "event_game_result.html": [
        _ICON_NAME,
        (r"sorted\(.*\[::-1\]", 'game_information["seats"]'),
        (r">stack<", '>{{ game_information["heading"] }}<'),
    ],
}


class PatchingLoader(Loader):
    """A loader that patches PyPokerGUI's templates, and finds our own too."""

    def __init__(self) -> None:
        super().__init__(str(THEIR_FOLDER / "templates"))

    def _create_template(self, name: str) -> Template:
        ours = OUR_FOLDER / "templates" / name
        text = (ours if ours.exists() else Path(self.root, name)).read_text(encoding="utf-8")
        for pattern, replacement in MENDS.get(name, ()):
            text = re.sub(pattern, replacement, text)
        return Template(text, name=name, loader=self)
