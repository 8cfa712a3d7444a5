import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Talks to the dealer in the ACPC protocol, and calls your {@code act}. You need not change it. */
public final class Arena {
    private static final String[] STREETS = {"preflop", "flop", "turn", "river"};
    private static final int MAX_STREET_ACTIONS = 64;
    private static final Pattern ACTION = Pattern.compile("([fcr])(\\d*)");

    private final Map<String, int[]> game = new HashMap<>();
    private final int seats;
    private final int stack;
    private final boolean isLimit;

    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 4) {
            System.err.println("The arena starts this bot. Try: arena check FOLDER");
            System.exit(2);
        }
        Arena arena = new Arena(arguments[0]);
        Bot bot = new Bot(new Random(Long.parseLong(arguments[3])));
        Socket dealer = new Socket(arguments[1], Integer.parseInt(arguments[2]));
        dealer.setTcpNoDelay(true);
        BufferedReader lines = new BufferedReader(new InputStreamReader(dealer.getInputStream()));
        OutputStream answers = dealer.getOutputStream();

        answers.write("VERSION:2.0.0\r\n".getBytes());
        for (String state = lines.readLine(); state != null; state = lines.readLine()) {
            View view = state.startsWith("MATCHSTATE:") ? arena.viewOf(state) : null;
            if (view != null) {
                answers.write((state + ":" + arena.answer(bot, view) + "\r\n").getBytes());
            }
        }
    }

    /** Reads a game's definition, which has lines such as "blind = 10 5". */
    private Arena(String path) throws IOException {
        for (String line : Files.readAllLines(Paths.get(path))) {
            String[] words = line.split(" ");
            int[] numbers = new int[Math.max(words.length - 2, 0)];
            for (int at = 0; at < numbers.length; at++) {
                numbers[at] = Integer.parseInt(words[at + 2]);
            }
            game.put(words[0], numbers);
        }
        seats = game.get("numPlayers")[0];
        stack = game.get("stack")[0];
        isLimit = game.containsKey("limit");
    }

    private String answer(Bot bot, View view) {
        long earlier = stack - view.stacks[view.position] - view.bets[view.position];
        Action action = bot.act(view);
        boolean hasSize = action.kind == 'r' && !isLimit;
        return hasSize ? "r" + (earlier + action.amount) : String.valueOf(action.kind);
    }

    /**
     * Plays through a state such as "MATCHSTATE:0:7:r30c/:AsKd|/2c7h9s". This gives our view if it
     * is our turn, and otherwise null. The protocol's raises are totals for the whole hand.
     */
    private View viewOf(String state) {
        String[] fields = state.split(":", -1);
        String[] rounds = fields[3].split("/", -1);
        String[] cards = fields[4].split("/", 2);

        View view = new View();
        view.position = Integer.parseInt(fields[1]);
        view.hole = cardsIn(cards[0].split("\\|", -1)[view.position]);
        view.board = cardsIn(cards.length > 1 ? cards[1].replace("/", "") : "");
        view.folded = new boolean[seats];
        int[] paid = game.get("blind").clone(); // by position, in the whole hand
        view.bigBlind = Math.max(paid[0], paid[1]);

        int top = view.bigBlind, actor = 0, waiting = 0, earlier = 0, step = 0;
        boolean mayRaise = false;
        for (int round = 0; round < rounds.length; round++) {
            view.street = STREETS[round];
            earlier = round > 0 ? top : 0; // what each player had paid before this street
            step = isLimit ? game.get("raiseSize")[round] : view.bigBlind;
            actor = game.get("firstPlayer")[round] - 1;
            waiting = countAble(view, paid);
            int actions = 0, raises = 0;
            for (Matcher action = ACTION.matcher(rounds[round]); action.find(); actions++) {
                View.Move move = new View.Move();
                move.street = view.street;
                move.position = actor = nextAble(view, paid, actor);
                if (action.group(1).equals("r")) {
                    int total = isLimit ? top + step : Integer.parseInt(action.group(2));
                    move.kind = top > earlier ? "raise" : "bet";
                    step = Math.max(step, total - top);
                    top = total;
                    raises++;
                    waiting = countAble(view, paid);
                } else if (action.group(1).equals("f")) {
                    move.kind = "fold";
                    view.folded[actor] = true;
                } else {
                    move.kind = paid[actor] < top ? "call" : "check";
                }
                if (!view.folded[actor] && paid[actor] < top) {
                    paid[actor] = top;
                    move.amount = top - earlier;
                }
                view.history.add(move);
                waiting--;
                actor = (actor + 1) % seats;
            }
            mayRaise = top < stack && actions + seats <= MAX_STREET_ACTIONS
                    && (!isLimit || raises < game.get("maxRaises")[round]);
        }
        if (waiting == 0 || view.opponents() == 0 || nextAble(view, paid, actor) != view.position) {
            return null;
        }

        view.stacks = new int[seats];
        view.bets = new int[seats];
        for (int position = 0; position < seats; position++) {
            view.pot += paid[position];
            view.stacks[position] = stack - paid[position];
            view.bets[position] = Math.max(paid[position] - earlier, 0);
        }
        view.toCall = top - paid[view.position];
        if (mayRaise) {
            view.minRaiseTo = Math.min(top + step, stack) - earlier;
            view.maxRaiseTo = isLimit ? view.minRaiseTo : stack - earlier;
        }
        return view;
    }

    private boolean canAct(View view, int[] paid, int position) {
        return !view.folded[position] && paid[position] < stack;
    }

    private int nextAble(View view, int[] paid, int position) {
        while (!canAct(view, paid, position)) {
            position = (position + 1) % seats;
        }
        return position;
    }

    private int countAble(View view, int[] paid) {
        int able = 0;
        for (int position = 0; position < seats; position++) {
            able += canAct(view, paid, position) ? 1 : 0;
        }
        return able;
    }

    private static List<String> cardsIn(String text) {
        List<String> cards = new ArrayList<>();
        for (int at = 0; at < text.length(); at += 2) {
            cards.add(text.substring(at, at + 2));
        }
        return cards;
    }
}
