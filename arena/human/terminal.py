"""A person at a terminal: `arena play`."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from click import echo, secho, style

from arena._support.database import database_files, db_flag, open_database
from arena._support.words import counted
from arena.games import GAMES
from arena.games.actions import Action, IllegalActionError
from arena.games.game import AnyView
from arena.games.views import Outcome, Setup
from arena.human.answers import betting_action, betting_choices, chosen_action, listed_choices
from arena.human.opponents import fill_seats
from arena.human.person import PersonLeftError
from arena.human.printing import BettingPrinter, HousePrinter
from arena.human.session import Session, SessionTable
from arena.options.option import Given
from arena.options.playing import PlayOptions
from arena.options.shared import MatchOptions
from arena.plugins.finding import find_bots
from arena.plugins.versions import with_version
from arena.tournaments.settings import Settings


def play(bots: Sequence[str], given: Mapping[str, Any]) -> None:
    options = Given(PlayOptions, given)
    db, hands = options["db"], options["hands"]
    named = find_bots(bots)
    settings = Settings.new({"seats": max(len(named), 1) + 1} | options.among(MatchOptions))
    secrets = database_files(db)
    opponents = [with_version(spec, secrets) for spec in fill_seats(named, settings)]
    table = SessionTable.checked(opponents, settings, secrets)
    with open_database(db, create=True) as database:
        Terminal(session := Session(database, table, hands)).play()
    if session.hands_played:
        echo(f"To see them again: arena hands --tournament {session.id}{db_flag(db)}")


class Terminal:
    _printer: BettingPrinter | HousePrinter  # of the hand in play

    def __init__(self, session: Session) -> None:
        self._session, self._game = session, GAMES[session.rules.game]

    def play(self) -> None:
        rules = self._session.rules
        stakes = f"blinds {rules.small_blind:,}/{rules.big_blind:,}"
        stakes += f", ante {rules.ante:,}" * bool(rules.ante) + ", fresh stacks each hand"
        if rules.dealer:
            stakes = f"{rules.dealer} dealer, one stake a hand"
        elif fixed := self._game.fixed_stakes:
            stakes = f"ante {fixed.ante}" + f", {fixed.bets}" * bool(fixed.bets)
        echo(f"{self._game.title[:1].upper()}{self._game.title[1:]}: {stakes}. Type q to quit.")
        try:
            self._session.play(self)
        except KeyboardInterrupt:
            echo()
        echo(f"\n{self._standing()}")

    def begin_hand(self, deal: int, setup: Setup) -> None:
        names = [self._session.labels[seat] for seat in setup.seats]
        self._printer = (HousePrinter if self._game.is_banked else BettingPrinter)(setup, names)
        secho(f"\n{f'── Hand {deal + 1:,} ':─<48}", bold=True)

    def act(self, view: AnyView) -> Action:
        self._printer.turn(view)
        choices = view.choices
        while True:
            try:
                if answer := _answer(listed_choices(choices) or betting_choices(view)):
                    return (
                        chosen_action(answer, choices) if choices else betting_action(answer, view)
                    )
            except IllegalActionError as error:
                secho(f"  {error}", fg="yellow")

    def end_hand(self, outcome: Outcome, faults: Sequence[tuple[str, str]]) -> None:
        self._printer.ending(outcome)
        told = [f"Fault by {name}: {kind}" for name, kind in faults]
        for line in (*told, *self._session.forfeits().values()):
            secho(f"  {line}", fg="yellow")
        echo(self._standing())

    def _standing(self) -> str:
        session = self._session
        if not session.hands_played:
            return "No hand was finished."
        own, *others = (
            f"{label} {won:+,}" if won else f"{label} 0"
            for label, won in zip(session.labels, session.score, strict=True)
        )
        if not self._game.fixed_stakes:
            own += f" ({session.score[0] / session.rules.big_blind:+z,.1f} bb)"
        played = counted(session.hands_played, "hand")
        return f"After {played}: {', '.join([style(own, bold=True), *others])}"


def _answer(choices: str) -> str:
    echo(f"  {choices} > ", nl=False)
    line = sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else ""
    if not (line and sys.stdin.isatty()):
        echo()
    answer = " ".join(line.lower().split())
    if not line or answer in ("q", "quit", "exit"):
        raise PersonLeftError
    return answer
