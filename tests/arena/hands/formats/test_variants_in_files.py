"""PHH carries Omaha and short deck. ACPC does not, and says so."""

import pytest

from arena import ArenaError, export_hands, import_hands, run_tournament
from tests.support.histories import stored_hands

pytestmark = pytest.mark.parametrize("game", ["omaha", "short-deck"])

QUICK = {"hands": 24, "seed": 1, "workers": 1, "isolation": "none"}


@pytest.mark.slow
def test_a_tournament_goes_out_and_back_in_phh_but_not_in_an_acpc_log(cli, game):
    run_tournament(["random", "bluffer", "caller"], game=game, seats=3, ante=1, **QUICK)
    count = export_hands("hands.phhs")
    assert f"{count} of {count} hands pass" in cli("verify", "hands.phhs").stdout
    assert import_hands(["hands.phhs"], db="other.db").kept == count > 0
    assert stored_hands("other.db") == stored_hands()
    with pytest.raises(ArenaError, match=f"its game is {game}. Use --format phh"):
        export_hands("hands.log")


@pytest.mark.slow
def test_an_acpc_program_is_not_seated(game):
    with pytest.raises(ArenaError, match=f"does not play {game}. It plays holdem, limit"):
        run_tournament(["acpc:true", "caller"], game=game, **QUICK)
