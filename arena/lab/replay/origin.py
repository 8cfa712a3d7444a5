"""Working out, from what is stored, the job that a hand was played in."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import NamedTuple

from arena._support.database import find_event
from arena._support.kinds import FREEZEOUT, SESSION, kind_of
from arena.engine.matches.job import Job, Player
from arena.engine.matches.referee import FORFEITS
from arena.hands.search.showing import stored_hand
from arena.lab.training.plan import stored_plan
from arena.options.playing import MAX_SESSION_HANDS
from arena.plugins.spec import BotSpec
from arena.tournaments.field import spec_of
from arena.tournaments.settings import Settings
from storage.database import Database
from storage.hands import HandNotes, hands_by_id, read_notes
from storage.origins import Faults, read_match
from storage.records import EventRecord, MatchKey, StoredHand


class Origin(NamedTuple):
    """A stored hand in its match."""

    hand: StoredHand
    notes: HandNotes
    settings: Settings
    job: Job  # its players have the versions that went into the seeds
    hands: Sequence[StoredHand]  # those that the bots may have been asked about until it ended
    faults: Faults
    missing: dict[int, str]  # by seat, why the player cannot be run again
    versions: Sequence[str] = ()  # by seat

    @property
    def earlier_hands(self) -> int:
        return self.hands.index(self.hand)

    def faults_of(self, hand: StoredHand, seat: int) -> list[tuple[str, str]]:
        return self.faults.get((hand.id, seat), [])

    def forfeit_of(self, seat: int) -> int | None:
        """Find the hand in which a seat forfeited the rest of the match, if it did."""
        charged = ((hand, faults) for (hand, at), faults in self.faults.items() if at == seat)
        return next((hand for hand, x in charged if any(FORFEITS in text for _, text in x)), None)

    def was_sound(self, hand: StoredHand, seat: int) -> bool:
        """Whether a seat's moves in a hand were all its own, and none was the arena's."""
        return not self.faults_of(hand, seat) and hand.id < (self.forfeit_of(seat) or hand.id + 1)


def origin_of(database: Database, hand_id: int, alone: bool) -> Origin:
    """Find a hand's match. If it is to be replayed `alone`, the other hands are left out."""
    hand = stored_hand(database, hand_id)
    event, notes = find_event(database, hand.event), read_notes(database, hand.id)
    if not (kind := kind_of(event)).is_played_here:
        return _imported(hand, notes)
    match = read_match(database, hand.id, whole_event=kind is SESSION)
    settings, count = _settings_of(event, len(match.entries)), len(match.hands)
    if kind is SESSION:
        count = event.settings.get("session_hands", MAX_SESSION_HANDS)
    elif kind.stacks_carry_over:
        count = settings.hands or count
    versions = {entry.id: "" if kind.has_learner else entry.version for entry in match.entries}
    specs = (spec_of(entry)._replace(version=versions[entry.id]) for entry in match.entries)
    players = (
        Player(0, spec, batches=seat in match.batched, interleaves=True)
        for seat, spec in enumerate(specs)
    )
    of_the_table = [versions.get(entry, "") for entry in match.lineup]
    deals = range(match.key.first_deal, match.key.first_deal + count)
    job = settings.job(match.key, players, deals, settings.isolation_policy(), of_the_table)
    ids = [each for each in match.hands if each <= hand.id or job.batched_seats]
    hands = [hand] if alone else list(hands_by_id(database, ids))
    missing = {
        seat: reason
        for seat, player in enumerate(job.players)
        if (reason := _why_missing(player.spec, event, seat))
    }
    stored_versions = [entry.version for entry in match.entries]
    return Origin(hand, notes, settings, job, hands, match.faults, missing, stored_versions)


def _settings_of(event: EventRecord, seats: int) -> Settings:
    names = {field.name for field in fields(Settings)} & event.settings.keys()
    settings = Settings.stored({name: event.settings[name] for name in names})
    if settings.level_hands or settings.levels:  # a session does not store that it was one
        settings = replace(settings, format=FREEZEOUT.name)
    return replace(settings, seats=seats)  # a trainer may choose it for each match


def _why_missing(spec: BotSpec, event: EventRecord, seat: int) -> str:
    if kind_of(event) is SESSION and seat == 0:
        return "was a person"
    if kind_of(event).has_learner:
        plan, _ = stored_plan(event.settings)
        if spec.label in (plan.bot, plan.twin, plan.frozen):
            return "had weights that were still being trained"
    return "was an object in Python" if spec.kind == "object" else ""


def _imported(hand: StoredHand, notes: HandNotes) -> Origin:
    """Make up a match of this one hand, since a file has no seed and its players come and go."""
    record, seats = hand.hand, range(len(hand.labels))
    hand = hand._replace(hand=record._replace(seats=tuple(seats), deal=0))
    small_blind = min(filter(None, record.blinds), default=record.big_blind)
    settings = Settings(
        game=hand.game,
        seats=len(seats),
        stack=max(record.stacks),
        blinds=(small_blind, record.big_blind),
        ante=min(record.antes),
    )
    players = (Player(0, BotSpec(label, "object", label)) for label in hand.labels)
    job = settings.job(MatchKey(0, 0, 0), players, range(1), settings.isolation_policy())
    return Origin(hand, notes, settings, job, [hand], {}, dict.fromkeys(seats, "was imported"))
