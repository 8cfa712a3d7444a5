from contextlib import closing

from arena import run_tournament
from storage.database import Database
from storage.overviews import appearances_of
from tests.support.commands import sql
from tests.support.databases import database_in


def test_a_bots_record_counts_only_the_hands_that_it_sat_in():
    bots, options = ["random", "bluffer", "caller"], {"seats": 3, "seed": 1, "workers": 1}
    run_tournament(bots, hands=6, **options)
    run_tournament(bots, format="freezeout", games=3, stack=100, **options)
    query = "SELECT event_id, count(*), sum(won) FROM results WHERE bot = ? GROUP BY 1 ORDER BY 1"
    with closing(Database(database_in())) as database:
        for bot in bots:
            record = [(x.event, x.hands, x.won) for x in appearances_of(database, bot)]
            assert record[::-1] == sql(query, bot)
