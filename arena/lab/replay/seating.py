"""Choosing the seats to replay, the code that sits in them, and how far it is trusted."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.engine.seats.isolation import Isolation
from arena.errors import ArenaError
from arena.games.cards import UNKNOWN
from arena.lab.replay.origin import Origin
from arena.options.option import Given
from arena.options.shared import IsolationOption, LimitOptions
from arena.options.values import MAX_SECONDS
from arena.plugins.classes import Hierarchy
from arena.plugins.finding import installed_bots
from arena.plugins.programs import is_a_program
from arena.plugins.spec import BotSpec, Profile
from arena.plugins.versions import is_bundled, with_version
from arena.tournaments.opponents import check_opponents

Unpack = Callable[[int], BotSpec]  # makes a bot of the upload with this number


class Seating(NamedTuple):
    shown: list[int]  # the seats whose answers are wanted
    bots: dict[int, BotSpec]  # by seat: those, and any that shared their global generators
    profiles: dict[int, Profile]
    isolation: Isolation


def seating_for(
    origin: Origin, bot: BotSpec | None, given: Given, secrets: Collection[Path], unpack: Unpack
) -> Seating:
    """Seat `bot`, or else the stored bots as they are now."""
    shown = _seats(origin, bot, given["seat"])
    bots = {
        seat: _in_place_of(origin, seat, bot) if bot else _stored_bot(origin, seat, unpack)
        for seat in shown
    }
    level = _level(origin, bots, given)
    for seat, (_, spec, *_) in enumerate(origin.job.players):
        # Without isolation, what `random` gave one bot depended on what the others had drawn.
        if origin.settings.isolation == level == "none" and is_guest(spec) and seat not in bots:
            with suppress(ArenaError):
                bots[seat] = _stored_bot(origin, seat, unpack)
    bots = {seat: with_version(spec, secrets) for seat, spec in bots.items()}
    limits = {**given.among(IsolationOption, LimitOptions), "isolation": level}
    settings = replace(origin.settings, time_bank=MAX_SECONDS, **limits)
    isolation = settings.isolation_policy([*secrets, *(spec.home for spec in bots.values())])
    loaded = check_opponents([bots[seat] for seat in shown], settings, isolation, may_pay=True)
    for seat, profile in zip(shown, loaded, strict=True):
        if profile.waits and not bot:
            raise _must_be_named(origin, seat, "calls a service, which may charge for it")
    return Seating(shown, bots, dict(zip(shown, loaded, strict=True)), isolation)


def is_guest(spec: BotSpec) -> bool:
    """Whether `--isolation none` runs it in the arena's process, as someone else's code."""
    return spec.kind not in ("bundled", "command") and not spec.upload


def _seats(origin: Origin, bot: BotSpec | None, named: str | None) -> list[int]:
    """Choose the seat that is named, or else the bot's own, or else the user's, or else all."""
    hand = origin.hand
    specs = {seat: origin.job.players[seat].spec for seat in hand.hand.seats}
    known = [x for x, cards in zip(specs, hand.hand.cards, strict=True) if UNKNOWN not in cards]
    if named is not None:
        places = dict(zip(map(str.lower, hand.positions), specs, strict=True))
        found = [seat for seat, spec in specs.items() if spec.label == named]
        if not found and named.lower() not in places:
            choices = ", ".join([*hand.labels, *hand.positions])
            raise ArenaError(f"Hand {hand.id} has no seat {named!r}. Choose from: {choices}.")
        known = [seat for seat in found or [places[named.lower()]] if seat in known]
    if not known:
        raise ArenaError(f"Hand {hand.id} does not say what {named or 'any player'} held.")
    tests: list[Callable[[int], object]] = [
        lambda seat: bot and specs[seat].identity == bot.identity,
        lambda seat: bot and specs[seat].source == bot.source,
        lambda seat: bot and specs[seat].label == bot.label,
        lambda seat: bot and seat in origin.missing,
        lambda seat: seat not in origin.missing and specs[seat].kind != "bundled",
        lambda seat: specs[seat].kind == "object",
        lambda seat: seat not in origin.missing,
    ]
    return next(filter(None, (list(filter(test, known)) for test in tests)), known)


def _in_place_of(origin: Origin, seat: int, bot: BotSpec) -> BotSpec:
    """A bot that sits where it sat keeps its label, and its options unless it is given others."""
    stored = origin.job.players[seat].spec
    if stored.source != bot.source or (seat in origin.missing and bot.kind != "object"):
        return bot
    named = {"label": stored.label, "label_is_given": stored.label_is_given}
    return bot._replace(options=bot.options or stored.options, **named)  # type: ignore[arg-type]


def _stored_bot(origin: Origin, seat: int, unpack: Unpack) -> BotSpec:
    """Find a stored bot's code. Anyone may have written a database, so it can name only bots."""
    spec = origin.job.players[seat].spec
    if seat in origin.missing:
        raise _must_be_named(origin, seat, origin.missing[seat])
    if spec.upload:
        return unpack(spec.upload)
    if spec.has_main_file:
        if not (file := Path(spec.root, spec.target)).is_file():
            raise _must_be_named(origin, seat, f"was in {file}, which is gone")
        code = Hierarchy([Path(spec.root)])
        makers = ("", "setup_ai", *code.module(file).classes)
        is_a_bot = spec.is_policy or (spec.is_program and is_a_program(file.parent))
        is_a_bot = is_a_bot or (code.looks_like_a_bot(file) and spec.attribute in makers)
    else:
        installed = {(each.target, each.attribute) for each in installed_bots().values()}
        is_a_bot = spec.kind != "command" and (spec.target, spec.attribute) in installed
    if not is_a_bot:
        raise _must_be_named(origin, seat, f"was {spec.source}, which is not run unasked")
    return spec._replace(is_submission=False)


def _must_be_named(origin: Origin, seat: int, reason: str) -> ArenaError:
    label = origin.job.players[seat].spec.label
    return ArenaError(
        f"{label} {reason}. Name the bot to run, as in `arena replay {origin.hand.id} mine.py`."
    )


def _level(origin: Origin, bots: dict[int, BotSpec], given: Given) -> str:
    """Keep the stored isolation. Code leaves a sandbox only when asked, and an upload never."""
    was_confined = any(
        origin.job.isolation.confines(origin.job.players[seat].spec) and not is_bundled(spec)
        for seat, spec in bots.items()
    )
    level: str = given.get("isolation", "sandbox" if was_confined else origin.settings.isolation)
    if not given["pdb"]:
        return level
    for spec in bots.values():
        if spec.upload:
            raise ArenaError(f"{spec.label} is an upload, so it stays in the sandbox, with no pdb.")
        if spec.kind == "command":
            raise ArenaError(f"{spec.label} is a program of its own, which pdb cannot stop.")
    if level != "none" and (was_confined or "isolation" in given):
        raise ArenaError(
            "--pdb runs a bot in this process, with all your rights and no sandbox. "
            "If you trust it, give --isolation none."
        )
    return "none"
