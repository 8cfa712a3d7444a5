"""`equity`, and the luck taken out, in other games: `python -m benchmarks.variants`."""

from benchmarks.running import print_header, print_row, tournament, with_margin

GAMES = ("omaha", "short-deck")
OPPONENTS = ("random", "caller")
HANDS = 20_000


def main() -> None:
    print_header("`equity`, bb/100", "Real", "Adjusted", "Times fewer hands")
    for game in GAMES:
        for opponent in OPPONENTS:
            run = tournament("equity", opponent, "--game", game, "--hands", HANDS)
            (row,) = (each for each in run.leaderboard["standings"] if each["bot"] == "equity")
            (low, high), (adjusted_low, adjusted_high) = row["ci95"], row["adjusted_ci95"]
            gain = ((high - low) / (adjusted_high - adjusted_low)) ** 2
            figures = with_margin(row), with_margin({"ci95": row["adjusted_ci95"]}), f"{gain:.1f}"
            print_row(f"`{game}`, against `{opponent}`", *figures)


if __name__ == "__main__":
    main()
