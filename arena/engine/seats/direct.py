"""A bot called directly. The arena seats its own bots like this, and so does a child process."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from random import Random

from arena._support.words import counted
from arena.bot import NOTED, Bot, Judgement, MatchInfo
from arena.engine.seats.randomness import restore_generators, save_generators, seed_globals
from arena.engine.seats.seat import MAX_NOTE, Answer, FaultError, HostError, StoppedError
from arena.engine.seats.strategies import (
    Opinion,
    Strategy,
    Values,
    checked,
    checked_opinion,
    checked_values,
)
from arena.errors import ArenaError, ProgramEndedError
from arena.games.actions import CALL, FOLD, Action, IllegalActionError, raise_to
from arena.games.cards import Cards
from arena.games.game import AnyView
from arena.games.stepping import IllegalStepError
from arena.games.views import Outcome, View
from arena.plugins import own_modules, saves
from arena.plugins.libraries import missing_package
from arena.plugins.loading import (
    Maker,
    answers_only_batches,
    instantiate,
    is_metered,
    load,
    profile_of,
)
from arena.plugins.spec import BotSpec, Profile
from storage.records import Note

_LARGEST_AMOUNT = 10**18
_MOST_TOKENS = 10**9  # in one decision
_IN_BETWEEN = (own_modules.__file__, saves.__file__)  # they stand for `import` and `open`


class DirectSeat:
    isolation = "none"
    listens = metered = False

    def __init__(self, spec: BotSpec) -> None:
        self.spec = spec

    def open(self, seed: int) -> None:
        self._seed, self._rng = seed, Random(seed)
        self._deal: int | None = None  # whose random numbers the generators have now
        self._numbers_by_deal: dict[int | None, bytes] = {}

    def profile(self) -> Profile:
        try:
            maker = load(self.spec)
            if is_metered(maker):
                return profile_of(maker)._replace(complaint=self._complaint_of(maker))
            if isinstance(maker, type) and issubclass(maker, Bot) and maker.trainer:
                # Its weights may be missing or wrong, and may be for only some of its games.
                return profile_of(maker, instantiate(maker, self.spec, self._rng))
            return profile_of(maker)
        except HostError as error:  # which only the arena may raise
            raise _fault(error, self.spec) from None
        except ArenaError:
            raise
        except BaseException as error:
            raise _fault(error, self.spec) from None

    def start(self, match: MatchInfo) -> None:
        try:
            self._bot = self._fresh_bot()
            self._bot.start_match(match)
            self._only_batches = answers_only_batches(type(self._bot))
            self.listens = getattr(self._bot.end_hand, "__func__", None) is not Bot.end_hand
        except BaseException as error:
            raise self._stop_or_fault(error) from None

    def act(self, view: AnyView) -> Action:
        try:
            answer = self._batch([view])[0] if self._only_batches else self._bot.act(view)
            return answer if answer is CALL or answer is FOLD else well_formed(answer, view)
        except BaseException as error:
            raise self._stop_or_fault(error) from None

    def act_many(self, views: Sequence[AnyView], may_draw: bool) -> list[Answer] | None:
        before = None if may_draw else save_generators(self._rng)
        try:
            answers = list(map(_answer, self._batch(views), views))
            return None if before and before != save_generators(self._rng) else answers
        except BaseException as error:
            raise _fault(error, self.spec) from None
        finally:
            if before:
                restore_generators(self._rng, before)

    def strategy(self, view: View, holes: Sequence[Cards]) -> Strategy:
        try:
            answer = self._bot.strategy(view, holes)
            if not isinstance(answer, Mapping):
                raise IllegalActionError(f"published {reprlib.repr(answer)}, not a dictionary")
            published = ((well_formed(key, view), answer[key]) for key in answer)
            return checked(published, view, len(holes))
        except BaseException as error:
            raise _fault(error, self.spec) from None

    def values(self, view: View, holes: Sequence[Cards]) -> Values | None:
        try:
            # From the class, since a learner may well keep its table in `self.values`.
            method = getattr(type(self._bot), "values", None)
            if not callable(method) or (answer := method(self._bot, view, holes)) is None:
                return None
            if not isinstance(answer, Mapping):
                raise IllegalActionError(
                    f"gave the values {reprlib.repr(answer)}, not a dictionary"
                )
            lent = ((well_formed(key, view), answer[key]) for key in answer)
            return checked_values(lent, len(holes))
        except BaseException as error:
            raise _fault(error, self.spec) from None

    def judge(self, view: View, action: Action, holes: Sequence[Cards]) -> Opinion:
        try:
            answer: object = self._bot.judge(view, action, holes)
            if isinstance(answer, str):
                return answer
            if not isinstance(answer, Judgement):
                raise IllegalActionError(f"returned {reprlib.repr(answer)}, not a Judgement")
            worth, mix = (
                [(well_formed(x, view), y) for x, y in dict(z).items()] for z in answer[:2]
            )
            return checked_opinion(worth, mix, answer.ranges, view, action, len(holes))
        except BaseException as error:
            raise _fault(error, self.spec) from None

    def reseed(self, seed: int) -> None:
        self._rng.seed(seed)
        if self.spec.kind != "bundled":
            seed_globals(seed)

    def turn_to(self, deal: int, seed: int, ended: Sequence[int]) -> None:
        if deal != self._deal:
            self._numbers_by_deal[self._deal] = save_generators(self._rng)
            if saved := self._numbers_by_deal.pop(deal, None):
                restore_generators(self._rng, saved)
            else:
                self.reseed(seed)
            self._deal = deal
        for each in ended:
            self._numbers_by_deal.pop(each, None)

    def end_hand(self, outcome: Outcome) -> None:
        try:
            self._bot.end_hand(outcome)
        except BaseException as error:
            raise self._stop_or_fault(error) from None

    def take_output(self) -> str:
        return ""

    def take_note(self) -> Note:
        return joined(vars(self._bot).pop(NOTED, ()))

    def close(self) -> None:
        pass

    def _complaint_of(self, maker: Maker) -> str:
        try:
            instantiate(maker, self.spec, self._rng)
        except ArenaError as error:
            return str(error)
        return ""

    def _stop_or_fault(self, error: BaseException) -> BaseException:
        if self.metered and isinstance(error, ArenaError):
            return StoppedError(f"{self.spec.label} cannot go on: {error}")
        return _fault(error, self.spec)

    def _batch(self, views: Sequence[AnyView]) -> list[object]:
        """Call `act_many`, and check that there is one answer for each view."""
        given: object = self._bot.act_many(list(views))
        if isinstance(given, Action | str | Mapping) or not isinstance(given, Iterable):
            raise IllegalActionError(f"act_many returned {reprlib.repr(given)}, not a list")
        if len(answers := list(given)) != len(views):
            counts = f"{counted(len(answers), 'action')} for {counted(len(views), 'view')}"
            raise IllegalActionError(f"act_many returned {counts}")
        return answers

    def _fresh_bot(self) -> Bot:
        maker = load(self.spec)
        self.metered = is_metered(maker) and not self.spec.is_entered_by_others
        return instantiate(maker, self.spec, self._rng)


def joined(notes: Iterable[Sequence[object]]) -> Note:
    """Make one note, fit to be stored, of those that a bot made with a decision."""
    texts, *counts = [*zip(*notes, strict=True)] or [(), (), ()]
    text = "\n\n".join(map(str, filter(None, texts)))
    if len(text) > MAX_NOTE:  # its end has the conclusion
        text = f"(start cut)\n{text[-MAX_NOTE + 20 :]}"
    text = text.replace("\0", "\N{REPLACEMENT CHARACTER}").encode(errors="replace").decode()
    tokens = ([x for x in each if isinstance(x, Real) and float(x) >= 0] for each in counts)
    return Note(text, *(int(min(sum(map(float, each)), _MOST_TOKENS)) for each in tokens))


def well_formed(answer: object, view: AnyView) -> Action:
    if isinstance(answer, Action):
        kind, amount = answer
        if kind == "raise":
            if type(amount) is not int:
                _, amount = answer = raise_to(amount)
            if type(amount) is int and -_LARGEST_AMOUNT <= amount <= _LARGEST_AMOUNT:
                return answer
        elif kind in ("fold", "call"):
            return Action(kind)
        offered: list[Action] = [choice.action for choice in view.choices]
        if answer in offered:
            return offered[offered.index(answer)]  # the game's own, whatever types the bot used
        if kind in ("hit", "stand"):
            return Action(kind)
        raise IllegalActionError(f"returned {reprlib.repr(answer)}")
    choices = " or ".join(repr(choice.action) for choice in view.choices)
    answers = choices or "FOLD, CALL or raise_to(amount)"
    raise IllegalActionError(f"returned {reprlib.repr(answer)}, not {answers}")


def _answer(given: object, view: AnyView) -> Answer:
    try:
        return well_formed(given, view)
    except IllegalActionError as error:
        return str(error)


def _fault(error: BaseException, spec: BotSpec) -> BaseException:
    if isinstance(error, KeyboardInterrupt | FaultError):
        return error
    if isinstance(error, MemoryError):
        return FaultError("memory", "ran out of memory", fatal=True)
    if isinstance(error, ProgramEndedError):
        return FaultError("crash", str(error), fatal=True)
    if isinstance(error, IllegalActionError) and not isinstance(error, IllegalStepError):
        return FaultError("illegal", str(error))
    missing = missing_package(error, spec.root, is_upload=bool(spec.upload))
    return FaultError("crash", missing or traceback_of(error))


def traceback_of(error: BaseException) -> str:
    """Format a traceback from the bot's own first frame on, without the frames that call it."""
    from traceback import TracebackException

    frames = error.__traceback__
    while frames:
        module = frames.tb_frame.f_globals.get("__name__", "")
        if not module.startswith(("arena.", "pypokerengine.players", "importlib", "_frozen")):
            break
        frames = frames.tb_next
    told = TracebackException(type(error), error, frames)
    chain = [told]
    for each in chain:
        each.stack[:] = [frame for frame in each.stack if frame.filename not in _IN_BETWEEN]
        chain += filter(None, (each.__cause__, each.__context__))
    return "".join(told.format()).rstrip()
