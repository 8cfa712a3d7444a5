// Talks to the dealer in the ACPC protocol, and calls your `act`. You need not change this file.

const fs = require("fs");
const net = require("net");
const readline = require("readline");
const { View } = require("./view.js");

const STREETS = ["preflop", "flop", "turn", "river"];
const MAX_STREET_ACTIONS = 64;

/** Reads a game's definition, which has lines such as "blind = 10 5". */
function readGame(path) {
  const lines = fs.readFileSync(path, "utf8").split("\n").map((line) => line.split(" "));
  return Object.fromEntries(lines.map(([name, , ...numbers]) => [name, numbers.map(Number)]));
}

/**
 * Plays through a state such as "MATCHSTATE:0:7:r30c/:AsKd|/2c7h9s". This gives our view if it is
 * our turn, and otherwise null. The protocol's raises are totals for the whole hand.
 */
function viewOf(state, game) {
  const [, position, , betting, cards] = state.split(":");
  const [holes, ...board] = cards.split("/");
  const [seats, stack] = [game.numPlayers[0], game.stack[0]];
  const paid = [...game.blind]; // by position, in the whole hand

  const view = new View();
  view.position = Number(position);
  view.hole = holes.split("|")[view.position].match(/../g);
  view.board = board.join("").match(/../g) ?? [];
  view.folded = paid.map(() => false);
  view.bigBlind = Math.max(...paid);

  const canAct = (at) => !view.folded[at] && paid[at] < stack;
  const nextAble = (at) => (canAct(at % seats) ? at % seats : nextAble(at + 1));
  const countAble = () => paid.filter((_, at) => canAct(at)).length;
  let top = view.bigBlind;
  let actor, waiting, earlier, step, mayRaise;
  for (const [round, text] of betting.split("/").entries()) {
    view.street = STREETS[round];
    earlier = round ? top : 0; // what each player had paid before this street
    step = game.limit ? game.raiseSize[round] : view.bigBlind;
    actor = game.firstPlayer[round] - 1;
    waiting = countAble();
    const actions = [...text.matchAll(/([fcr])(\d*)/g)];
    let raises = 0;
    for (const [, letter, size] of actions) {
      actor = nextAble(actor);
      const move = { street: view.street, position: actor, kind: "check", amount: 0 };
      if (letter === "r") {
        const total = game.limit ? top + step : Number(size);
        move.kind = top > earlier ? "raise" : "bet";
        step = Math.max(step, total - top);
        top = total;
        raises++;
        waiting = countAble();
      } else if (letter === "f") {
        move.kind = "fold";
        view.folded[actor] = true;
      } else if (paid[actor] < top) {
        move.kind = "call";
      }
      if (letter !== "f" && paid[actor] < top) {
        paid[actor] = top;
        move.amount = top - earlier;
      }
      view.history.push(move);
      waiting--;
      actor++;
    }
    const isCapped = game.limit && raises >= game.maxRaises[round];
    mayRaise = top < stack && actions.length + seats <= MAX_STREET_ACTIONS && !isCapped;
  }
  if (waiting === 0 || view.opponents() === 0 || nextAble(actor) !== view.position) return null;

  view.pot = paid.reduce((sum, chips) => sum + chips);
  view.stacks = paid.map((chips) => stack - chips);
  view.bets = paid.map((chips) => Math.max(chips - earlier, 0));
  view.toCall = top - paid[view.position];
  if (mayRaise) {
    view.minRaiseTo = Math.min(top + step, stack) - earlier;
    view.maxRaiseTo = game.limit ? view.minRaiseTo : stack - earlier;
  }
  return view;
}

function answer(bot, view, game) {
  const earlier = game.stack[0] - view.stacks[view.position] - view.bets[view.position];
  const action = bot.act(view);
  if (!action?.kind) throw new Error(`act returned ${action}, not FOLD, CALL or raiseTo(amount)`);
  return action.kind === "r" && !game.limit ? `r${earlier + action.amount}` : action.kind;
}

/** Makes a stand-in for Math.random, which cannot be seeded. It is a linear congruential one. */
function seededRandom(seed) {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 11n) / 2 ** 53;
  };
}

const [gameFile, host, port, seed] = process.argv.slice(2);
if (seed === undefined) {
  console.error("The arena starts this bot. Try: arena check FOLDER");
  process.exit(2);
}
Math.random = seededRandom(seed);
const game = readGame(gameFile);
const bot = require("./bot.js");
const dealer = net.connect(Number(port), host).setNoDelay();
dealer.write("VERSION:2.0.0\r\n");
readline.createInterface({ input: dealer }).on("line", (state) => {
  const view = state.startsWith("MATCHSTATE:") && viewOf(state, game);
  if (view) dealer.write(`${state}:${answer(bot, view, game)}\r\n`);
});
