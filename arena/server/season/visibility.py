"""Who may see which hands, and how much of each. Every route to a hand goes through here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from arena.analysis.reviews.judged import JudgedHand
from arena.games.cards import UNKNOWN, split_cards
from arena.hands.search.filters import hand_filter
from arena.server.season.overview import Overview
from arena.server.season.refusals import NotAllowedError
from arena.server.season.teams import Viewer
from arena.tournaments.settings import Settings
from storage.database import Database
from storage.filters import HandFilter
from storage.hands import HandNotes
from storage.overviews import matches_of_team
from storage.records import StoredHand


def sees_everything(viewer: Viewer, overview: Overview) -> bool:
    return viewer.is_organiser or overview.is_open


def is_challenger(viewer: Viewer, overview: Overview) -> bool:
    """Say whether this is a challenge that the viewer's team made."""
    return overview.kind.is_for_challenger and overview.event.settings["challenger"] == viewer.name


def own_matches(database: Database, viewer: Viewer, overview: Overview) -> frozenset[int]:
    """Choose the matches that a team sees: one of all with the same deals, once all have ended.

    In any other, it or a bot at a showdown would hold the cards that its opponents hid in this.
    A challenge plays each deal once, so its team sees every match as soon as it has ended.
    """
    if viewer.team is None or not (overview.kind.is_tournament or is_challenger(viewer, overview)):
        return frozenset()
    shared = overview.kind.tables_share_deals
    alike = defaultdict(list)
    for match in matches_of_team(database, overview.id, viewer.team):
        alike[None if shared else match.lineup, match.first_deal].append(match.id)
    rotations = Settings.stored(overview.event.settings).rotations
    return frozenset(
        matches[0]
        for matches in alike.values()
        if (overview.has_ended if shared else len(matches) == rotations)
    )


def may_search(viewer: Viewer, overview: Overview) -> bool:
    return sees_everything(viewer, overview) or viewer.name in overview.entries.values()


def allowed_filter(
    database: Database, viewer: Viewer, overview: Overview, filters: Mapping[str, Any]
) -> HandFilter:
    """Build a viewer's filter. A team's describes its own seat, or it could probe others' cards."""
    if not may_search(viewer, overview):
        raise NotAllowedError(
            "Until the organiser publishes these hands, a team sees only its own."
        )
    where = hand_filter(database, {**filters, "tournament": overview.id})
    if sees_everything(viewer, overview):
        return where
    if where.bot not in (None, viewer.name):
        raise NotAllowedError("You can search from your own seat only. Name others as opponent.")
    return where._replace(bot=viewer.name, matches=own_matches(database, viewer, overview))


def own_reviews(
    stored: StoredHand, judged: Iterable[JudgedHand], name: str | None
) -> list[JudgedHand]:
    """Keep the reviews of one's own seat. Any other's costs and mix would tell its cards."""
    return [each for each in judged if stored.labels[each.position] == name]


def from_own_seat(stored: StoredHand, notes: HandNotes, name: str) -> tuple[StoredHand, HandNotes]:
    """Cut a hand down to what the bot was told and printed, and the kinds of others' faults."""
    hand = stored.hand
    own = {position for position, label in enumerate(stored.labels) if label == name}
    folded = {position for _, position, kind, _ in stored.moves if kind == "fold"}
    cards = [
        held
        if position in own or (hand.showdown and position not in folded)
        else UNKNOWN * len(split_cards(held))
        for position, held in enumerate(hand.cards)
    ]
    return stored._replace(hand=hand._replace(cards=cards)), notes._replace(
        faults=[(at, kind, detail if at in own else "") for at, kind, detail in notes.faults],
        outputs=[(at, text) for at, text in notes.outputs if at in own],
        on_moves=[each for each in notes.on_moves if each.position in own],
    )
