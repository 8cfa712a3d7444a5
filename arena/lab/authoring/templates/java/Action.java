/** What your bot can do. */
public final class Action {
    public static final Action FOLD = new Action('f', 0);
    public static final Action CALL = new Action('c', 0); // or check

    final char kind;
    final int amount;

    private Action(char kind, int amount) {
        this.kind = kind;
        this.amount = amount;
    }

    /** Bet or raise, so that your total on this street is {@code amount}. */
    public static Action raiseTo(int amount) {
        return new Action('r', amount);
    }
}
