"""Matches played without a database."""

from arena.analysis.leaderboards.runs import TableRun
from arena.engine.matches.job import Job, Player
from arena.engine.matches.play import play_match
from arena.engine.seats.isolation import Isolation
from arena.games.rules import Rules
from arena.plugins.finding import find_bot
from storage.records import MatchKey


def table_run(bots, deals, game="holdem", aivat=(), rotations=None, **conditions):
    """`aivat` lists the members who publish."""
    rules = Rules(game, len(bots), 1000, 5, 10, 0)
    players = [Player(each, find_bot(bot), None, each in aivat) for each, bot in enumerate(bots)]
    seats = []
    for rotation in range(rotations or len(bots)):
        order = (*players[rotation:], *players[:rotation])
        job = Job(MatchKey(0, 0, rotation), rules, order, range(deals), "7", Isolation("none"))
        seats += play_match(job._replace(**conditions)).seats
    return TableRun(tuple(range(len(bots))), seats)


def standard_scores(terms):
    """Each row's mean in standard errors. Rows that are always zero are left out."""
    varying = terms[terms.std(axis=1) > 1e-9]
    return varying.mean(axis=1) / varying.std(axis=1) * varying.shape[1] ** 0.5
