from click.testing import CliRunner

from arena.cli import main


def test_an_ascii_terminal_still_gets_the_standings():
    arguments = ["tournament", "Zoë=caller", "random", "--hands=4", "--seed=1", "--workers=1"]
    result = CliRunner(charset="ascii").invoke(main, arguments, catch_exceptions=False)
    assert "Zo\\xeb" in result.stdout
