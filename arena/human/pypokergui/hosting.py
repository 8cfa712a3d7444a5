"""Game after game for the person in the browser, until Ctrl-C."""

import logging
from contextlib import suppress
from ipaddress import ip_address
from itertools import count

from click import echo

from arena._support.database import Location, db_flag, open_database
from arena._support.listening import Address, listen
from arena.human.person import YOU
from arena.human.pypokergui.seat import BrowserSeat
from arena.human.pypokergui.server import open_room
from arena.human.pypokergui.settings import GuiSettings
from arena.human.session import Session

log = logging.getLogger("arena")


def host_games(terms: GuiSettings, host: str, port: int, db: Location, speed: str) -> None:
    """Host one game after another. The dealer keeps the main thread, so Ctrl-C unwinds it."""
    listener = listen(host, port)
    address = Address(listener, host)
    if not ip_address(listener.getsockname()[0]).is_loopback:
        log.warning("Anyone who can reach this port can see your cards and play them.")
    with open_database(db, create=True) as database, suppress(KeyboardInterrupt):
        room = open_room(terms, listener, address)
        echo(f"PyPokerGUI is at {address.url} (Ctrl-C stops it)")
        for game in count(1):
            person = YOU._replace(label=room.wait_for_start())
            session = Session(database, terms.table_for(game), terms.hands, person)
            listing = f"arena hands --tournament {session.id}{db_flag(db)}"
            echo(f"Game {game} has begun. Its hands: {listing}")
            BrowserSeat(room, session, terms.hands, speed).play()
