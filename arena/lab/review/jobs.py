"""What a worker does for a review: judge stored hands, or play a match and judge it."""

from collections.abc import Sequence
from time import monotonic
from typing import NamedTuple

from arena.analysis.reviews.judged import JudgedHand
from arena.engine.matches.description import description_of
from arena.engine.matches.job import Job
from arena.engine.matches.play import play_match
from arena.games import GAMES
from arena.lab.review.judge import Judge
from storage.records import HandRecord, MatchRecord, StoredHand
from storage.reviews import ReviewRecord

JOB_SECONDS = 5  # of judging between two commits, unless starting the judge would eat into that
MOST_HANDS = 2000  # in a job


class Judged(NamedTuple):
    reviews: list[ReviewRecord]
    skipped: list[str]  # the reason for each

    def add(self, answer: JudgedHand | str) -> None:
        if isinstance(answer, str):
            self.skipped.append(answer)
        else:
            self.reviews.append(answer.as_record())


def judge_hands(judge: Judge, seats: Sequence[tuple[StoredHand, int]]) -> tuple[Judged, int]:
    """Judge some hands, each at a position. Say too how many the next job should have."""
    judged, began = Judged([], []), monotonic()
    with judge.seated() as seated:
        started = monotonic()
        for stored, position in seats:
            judged.add(seated.judge_hand(stored, position))
    wanted, taken = max(JOB_SECONDS, 10 * (started - began)), monotonic() - started
    return judged, max(1, min(round(len(seats) * wanted / taken), 4 * len(seats), MOST_HANDS))


def play_and_judge(judge: Judge, entry: int, job: Job) -> tuple[MatchRecord, list[ReviewRecord]]:
    """Play a match, and judge one entry in it. The reviews' ids count from the match's first hand.

    Each hand is judged as it ends, while a bundled judge still has the solves that it played by.
    """
    game, answers = description_of(GAMES[job.rules.game]), list[JudgedHand | str]()
    seat = [player.entry for player in job.players].index(entry)

    def judge_hand(record: HandRecord) -> None:
        labels = [job.players[each].spec.label for each in record.seats]
        stored = StoredHand(len(answers), 0, game, job.key.rotation, labels, record)
        answers.append(seated.judge_hand(stored, record.seats.index(seat)))

    with judge.seated() as seated:
        match = play_match(job, on_hand=judge_hand)
    return match, [each.as_record() for each in answers if not isinstance(each, str)]
