"""The starters in other languages, built and run in the sandbox within its default limits."""

from pathlib import Path
from random import Random

import pytest

from arena import CALL, FOLD, MatchInfo, raise_to, run_tournament
from arena.engine.matches.job import shuffled
from arena.engine.seats.isolation import Isolation
from arena.games import GAMES
from arena.games.rules import Rules
from arena.lab.authoring.scaffold import starter_files, write_program
from arena.plugins.finding import find_bot
from arena.protocols.acpc.games import within_acpc_rules
from tests.support.bots import write
from tests.support.commands import hands_of, notes_of, sql
from tests.support.programs import needs_bubblewrap, needs_compilers

# Each prints its whole view, and acts as `expected_action` does.
ECHOES = {
    "cpp": (
        "bot.cpp",
        r"""
        #include <iostream>
        #include "arena.hpp"
        using namespace std;
        template <class T> void all(const T& items) { for (auto x : items) cout << x << ' '; }
        Action act(const View& v) {
            all(v.hole), all(v.board), cout << v.street << ' ';
            all(vector<int>{v.position, v.big_blind, v.pot, v.to_call, v.min_raise_to,
                            v.max_raise_to, v.opponents(), v.pot_raise(2)});
            all(v.stacks), all(v.bets), all(v.folded);
            for (auto m : v.history)
                cout << m.street << ' ' << m.position << ' ' << m.kind << ' ' << m.amount << ' ';
            cout << '\n';
            int mood = rank_of(v.hole[0]) % 4;
            if (mood < 2 && v.can_raise()) return raise_to(mood ? v.pot_raise(2) : v.min_raise_to);
            return mood == 2 && v.to_call && v.board.size() ? FOLD : CALL;
        }
        """,
    ),
    "java": (
        "Bot.java",
        """
        import java.util.*;
        public class Bot {
            Bot(Random rng) {}
            Action act(View v) {
                List<Object> all = new ArrayList<>(v.hole);
                all.addAll(v.board);
                Collections.addAll(all, v.street, v.position, v.bigBlind, v.pot, v.toCall,
                    v.minRaiseTo, v.maxRaiseTo, v.opponents(), v.potRaise(2));
                for (int x : v.stacks) all.add(x);
                for (int x : v.bets) all.add(x);
                for (boolean x : v.folded) all.add(x ? 1 : 0);
                for (View.Move m : v.history)
                    Collections.addAll(all, m.street, m.position, m.kind, m.amount);
                System.out.println(all.toString().replaceAll("[^ a-zA-Z0-9]", ""));
                int mood = View.rank(v.hole.get(0)) % 4;
                if (mood < 2 && v.canRaise())
                    return Action.raiseTo(mood > 0 ? v.potRaise(2) : v.minRaiseTo);
                return mood == 2 && v.toCall > 0 && !v.board.isEmpty() ? Action.FOLD : Action.CALL;
            }
        }
        """,
    ),
    "javascript": (
        "bot.js",
        """
        const { CALL, FOLD, raiseTo, rank } = require("./view.js");
        exports.act = (v) => {
          const moves = v.history.flatMap((m) => [m.street, m.position, m.kind, m.amount]);
          console.log([v.hole, v.board, v.street, v.position, v.bigBlind, v.pot, v.toCall,
            v.minRaiseTo, v.maxRaiseTo, v.opponents(), v.potRaise(2), v.stacks, v.bets,
            v.folded.map(Number), moves].flat().join(" "));
          const mood = rank(v.hole[0]) % 4;
          if (mood < 2 && v.canRaise()) return raiseTo(mood ? v.potRaise(2) : v.minRaiseTo);
          return mood === 2 && v.toCall && v.board.length ? FOLD : CALL;
        };
        """,
    ),
}


def in_words(view):
    numbers = [view.position, view.setup.big_blind, view.pot, view.to_call, view.min_raise_to]
    numbers += [view.max_raise_to, view.opponents, view.pot_raise(2), *view.stacks, *view.bets]
    moves = [part for move in view.history for part in move]
    everything = [*view.hole, *view.board, view.street, *numbers, *map(int, view.folded), *moves]
    return list(map(str, everything))


def expected_action(view):
    mood = ("23456789TJQKA".index(view.hole[0][0]) + 2) % 4
    if mood < 2 and view.can_raise:
        return raise_to(view.pot_raise(2) if mood else view.min_raise_to)
    return FOLD if mood == 2 and view.to_call and view.board else CALL


def rivals_action(view, rng, always_raises):
    if always_raises and view.can_raise:
        return raise_to(view.min_raise_to)
    sizes = [view.min_raise_to, view.pot_raise(rng.random()), view.pot_raise(rng.choice([1, 99]))]
    raises = list(map(raise_to, sizes)) if view.can_raise else []
    return rng.choice([CALL] * 6 + [FOLD] * 2 * bool(view.to_call) + raises)


@pytest.mark.slow
@needs_bubblewrap
@needs_compilers
@pytest.mark.parametrize("language", ECHOES)
@pytest.mark.parametrize("game", ["holdem", "limit"])
@pytest.mark.parametrize("seats", [2, 6])
def test_a_starter_sees_what_a_python_bot_sees_and_only_on_its_turn(language, game, seats):
    file, code = ECHOES[language]
    write(write_program("echo", language, GAMES[game]) / file, code)
    rules, rng, views = Rules(game, seats, 1000, 5, 10, 0), Random(1), []
    with Isolation("sandbox").table_for([find_bot("echo")]) as (seat,):
        seat.open(seed=1)
        seat.start(MatchInfo(rules, 0, 48))
        for number in range(48):
            order = tuple((number + at) % seats for at in range(seats))
            hand = GAMES[game].start(rules.setup(order), shuffled("echo", game, seats, number))
            while hand.actor is not None:
                view = within_acpc_rules(hand.view())
                if order[view.position]:
                    hand.apply(rivals_action(view, rng, always_raises=number % 5 == 0))
                    continue
                hand.apply(action := seat.act(view))
                assert seat.take_output().split() == in_words(view)
                assert action == expected_action(view)
                views.append(view)
            seat.end_hand(hand.outcome(order.index(0), hand.result()))

    assert {view.street for view in views} == {"preflop", "flop", "turn", "river"}
    assert any(not view.can_raise and all(view.stacks) for view in views)  # a street's cap
    assert game == "limit" or any(0 in view.stacks for view in views)


@pytest.mark.slow
@needs_bubblewrap
@needs_compilers
def test_untouched_starters_play_as_a_folder_of_bots_and_a_seed_repeats_them(cli):
    languages = {"one": "c++", "two": "Java", "three": "javascript"}
    for name, language in languages.items():
        told = cli("new", f"class/{name}", "--language", language).output
        assert f"arena check class/{name}/" in told
    for db in ("first.db", "again.db"):
        board = run_tournament(
            ["class"], seats=3, hands=30, seed=1, isolation="sandbox", workers=1, db=db
        )
        assert {row.bot: row.faults for row in board.standings} == dict.fromkeys(languages, 0)
    assert hands_of("first.db") == hands_of("again.db")
    assert not sql("SELECT * FROM outputs", db="first.db")
    assert {x.name for x in Path("class").glob("*/*")} <= {x.name for x in starter_files()}


@pytest.mark.slow
@needs_compilers
def test_an_exception_in_act_is_a_crash_that_shows_its_line():
    folder = write_program("mine", "javascript", GAMES["holdem"])
    write(folder / "bot.js", "exports.act = (view) => view.cards.length;")
    run_tournament(["mine", "caller"], hands=2, seed=1, workers=1)
    assert notes_of("faults", "mine")[0] == "closed its connection, and exited with status 1"
    assert "bot.js:1" in notes_of("outputs", "mine")[0]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--language", "java", "--game", "leduc"], "For leduc, write it in Python."),
        (["--language", "java", "--package"], "--package is for Python."),
        (["--language", "cobol"], "'cobol' is not one of"),
    ],
)
def test_a_starter_that_could_not_play_is_not_written(cli, flags, message):
    assert message in cli("new", "mine", *flags, status=2).output
    assert not Path("mine").exists()
