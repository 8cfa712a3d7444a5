"""Games that are not bundled: writing them, installing them, and forgetting them."""

from arena._support import stored_games
from arena.games import GAMES
from arena.games.sources import installed_version
from tests.support.bots import write


def variant(path, name="three-card", hole_cards=3, top=""):
    game = f"flop_game({name!r}, 'three-card poker', hole_cards={hole_cards})"
    return write(path, f"from arena import flop_game\n{top}\nGAME = {game}\n")


def install_games(site, targets):
    """Write entry points, as pip would."""
    lines = "".join(f"{name} = {target}\n" for name, target in targets.items())
    write(site / "variants-1.dist-info/METADATA", "Name: variants\nVersion: 1\n")
    write(site / "variants-1.dist-info/entry_points.txt", f"[arena.games]\n{lines}")
    forget_plugins()


def forget_plugins():
    """Know only what a new process knows."""
    vars(GAMES).clear()
    GAMES.__init__()
    stored_games.descriptions.clear()
    installed_version.cache_clear()
