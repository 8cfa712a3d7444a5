"""The kinds of event, and all that sets one apart from another."""

from dataclasses import dataclass
from typing import Literal

from storage.records import EventRecord


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of event. The defaults describe a round-robin."""

    name: str  # stored as the setting `format`
    family: str = "tournament"  # stored as `events.kind`
    title: str = "Tournament"  # before an event's number
    description: str = "a tournament"  # in a sentence

    # How it is played.
    entrant: Literal["bot", "player"] = "bot"  # who has a seat: a player may be a person
    is_played_here: bool = True  # rather than read from a file, with no faults or match totals
    has_schedule: bool = True  # its settings fix its tables and its matches
    has_challenger: bool = False  # one bot sits at every table
    stacks_carry_over: bool = False  # from hand to hand, so that bots are ranked by place
    tables_share_deals: bool = True
    is_duplicate: bool = True  # each deal is played in every rotation of the seats
    compares_versions: bool = False  # so lineups stay as they are, and random numbers go with cards
    stops_at_verdict: bool = False  # and so stores a few hands that do not count
    is_open_ended: bool = False  # bots join as it plays, so it is never over
    has_learner: bool = False
    has_candidates: bool = False  # settings of one bot, which come and go round by round

    # How it is read.
    read_instead_with: str | None = None  # the command to suggest, if it has no leaderboard
    has_report: bool = True
    has_secrets: bool = False  # even among bundled bots, so that its hands wait to be published
    is_for_challenger: bool = False  # on a server, no other team knows of it
    winnings_note: str = ""  # what a reader of one bot's plain winnings should know

    @property
    def is_tournament(self) -> bool:
        """Whether `arena tournament` or the server plays it. Only these are listed for everyone."""
        return self.family == "tournament"

    @property
    def noun(self) -> str:
        """Its description without the article."""
        return self.description.partition(" ")[2]

    @property
    def is_ranked(self) -> bool:
        return self.read_instead_with is None


ROUND_ROBIN = Kind("round-robin")
GAUNTLET = Kind("gauntlet", has_challenger=True)
FREEZEOUT = Kind(
    "freezeout",
    stacks_carry_over=True,
    winnings_note="A freezeout's are in the big blind that it began with.",
)
LADDER = Kind("ladder", tables_share_deals=False, is_open_ended=True, has_secrets=True)
COMPARISON = Kind(
    "comparison",
    family="comparison",
    title="Comparison",
    description="a comparison",
    compares_versions=True,
    stops_at_verdict=True,
    winnings_note="Of a comparison, any hands played beyond its verdict count too.",
)
TRAINING = Kind(
    "training",
    family="training",
    title="Training",
    description="a training run",
    has_schedule=False,
    has_learner=True,
    read_instead_with="arena report",
    winnings_note="Of a training run, only the hands that it stored count.",
)
TUNING = Kind(
    "tuning",
    family="tuning",
    title="Tuning",
    description="a tuning run",
    compares_versions=True,
    has_candidates=True,
    read_instead_with="arena report",
    winnings_note="In a tuning run, candidates play different deals and so cannot be compared.",
)
GRADING = Kind(
    "grading",
    family="grading",
    title="Grading",
    description="the grading of an entry",
    compares_versions=True,
    stops_at_verdict=True,
    read_instead_with="arena stats",
    has_report=False,
    has_secrets=True,
    winnings_note="Of a grading, any hands played beyond its verdicts count too.",
)
CHALLENGE = Kind(
    "challenge",
    family="challenge",
    title="Challenge",
    description="a challenge",
    has_challenger=True,
    tables_share_deals=False,
    is_duplicate=False,  # so that its team can see every hand, and learn no hidden card from any
    read_instead_with="arena stats",
    has_report=False,
    has_secrets=True,
    is_for_challenger=True,
)
IMPORT = Kind(
    "import",
    family="import",
    title="Import",
    description="an import",
    entrant="player",
    is_played_here=False,
    has_schedule=False,
)
SESSION = Kind(
    "play",
    family="play",
    title="Session",
    description="a session of `arena play`",
    entrant="player",
    has_schedule=False,
    read_instead_with="arena stats",
    has_report=False,
    has_secrets=True,
)

_TOURNAMENTS = (ROUND_ROBIN, GAUNTLET, FREEZEOUT, LADDER)
_OTHERS = (TRAINING, TUNING, COMPARISON, GRADING, CHALLENGE, IMPORT, SESSION)
KINDS = {kind.name: kind for kind in (*_OTHERS, *_TOURNAMENTS)}


def kind_of(event: EventRecord) -> Kind:
    """Look up the kind of a stored event."""
    return KINDS.get(event.kind) or KINDS[event.settings.get("format", ROUND_ROBIN.name)]
