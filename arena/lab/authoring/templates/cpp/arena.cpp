// Talks to the dealer in the ACPC protocol, and calls your `act`. You need not change this file.

#include "arena.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cstdio>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>
#include <sstream>

namespace {

using Game = std::map<std::string, std::vector<int>>;

const char* const STREETS[] = {"preflop", "flop", "turn", "river"};
const int MAX_STREET_ACTIONS = 64;

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts(1);
    for (char letter : text) {
        if (letter == separator) {
            parts.emplace_back();
        } else {
            parts.back() += letter;
        }
    }
    return parts;
}

void add_cards(const std::string& text, std::vector<Card>& cards) {
    for (size_t at = 0; at < text.size(); at += 2) cards.push_back(text.substr(at, 2));
}

// Reads a game's definition, which has lines such as "blind = 10 5".
Game read_game(const char* path) {
    Game game;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line);
        std::string name, equals;
        words >> name >> equals;
        std::vector<int>& numbers = game[name];
        for (int number; words >> number;) numbers.push_back(number);
    }
    return game;
}

// Plays through a state such as "MATCHSTATE:0:7:r30c/:AsKd|/2c7h9s". If it is our turn, this gives
// our view. The protocol's raises are totals for the whole hand.
std::optional<View> view_of(const std::string& state, const Game& game) {
    const auto fields = split(state, ':'), rounds = split(fields[3], '/');
    const auto cards = split(fields[4], '/');
    const int seats = game.at("numPlayers")[0], stack = game.at("stack")[0];
    const bool is_limit = game.count("limit");

    View view;
    const int us = view.position = std::stoi(fields[1]);
    add_cards(split(cards[0], '|')[us], view.hole);
    for (size_t round = 1; round < cards.size(); round++) add_cards(cards[round], view.board);
    view.folded.assign(seats, false);
    std::vector<int> paid = game.at("blind");  // by position, in the whole hand
    int top = view.big_blind = *std::max_element(paid.begin(), paid.end());

    auto can_act = [&](int position) { return !view.folded[position] && paid[position] < stack; };
    auto count_able = [&] {
        int able = 0;
        for (int position = 0; position < seats; position++) able += can_act(position);
        return able;
    };
    int actor = 0, waiting = 0, earlier = 0, step = 0;
    bool may_raise = false;
    for (size_t round = 0; round < rounds.size(); round++) {
        view.street = STREETS[round];
        earlier = round ? top : 0;  // what each player had paid before this street
        step = is_limit ? game.at("raiseSize")[round] : view.big_blind;
        actor = game.at("firstPlayer")[round] - 1;
        waiting = count_able();
        int actions = 0, raises = 0;
        std::istringstream betting(rounds[round]);
        for (char letter; betting >> letter; actions++, actor = (actor + 1) % seats) {
            while (!can_act(actor)) actor = (actor + 1) % seats;
            Move move{view.street, actor, "check", 0};
            if (letter == 'r') {
                int total = top + step;
                if (!is_limit) betting >> total;
                move.kind = top > earlier ? "raise" : "bet";
                step = std::max(step, total - top);
                top = total;
                raises++;
                waiting = count_able();
            } else if (letter == 'f') {
                move.kind = "fold";
                view.folded[actor] = true;
            } else if (paid[actor] < top) {
                move.kind = "call";
            }
            if (letter != 'f' && paid[actor] < top) {
                paid[actor] = top;
                move.amount = top - earlier;
            }
            view.history.push_back(move);
            waiting--;
        }
        may_raise = top < stack && actions + seats <= MAX_STREET_ACTIONS &&
                    (!is_limit || raises < game.at("maxRaises")[round]);
    }
    if (waiting == 0 || view.opponents() == 0) return {};
    while (!can_act(actor)) actor = (actor + 1) % seats;
    if (actor != us) return {};

    for (int chips : paid) {
        view.pot += chips;
        view.stacks.push_back(stack - chips);
        view.bets.push_back(std::max(chips - earlier, 0));
    }
    view.to_call = top - paid[us];
    if (may_raise) {
        view.min_raise_to = std::min(top + step, stack) - earlier;
        view.max_raise_to = is_limit ? view.min_raise_to : stack - earlier;
    }
    return view;
}

std::string token_of(const Action& action, const View& view, const Game& game) {
    if (action.kind != 'r' || game.count("limit")) return {action.kind};
    long long earlier = game.at("stack")[0] - view.stacks[view.position] - view.bets[view.position];
    return "r" + std::to_string(earlier + action.amount);
}

int connect_to(const char* host, int port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    inet_pton(AF_INET, host, &address.sin_addr);
    int dealer = socket(AF_INET, SOCK_STREAM, 0), yes = 1;
    setsockopt(dealer, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    return connect(dealer, reinterpret_cast<sockaddr*>(&address), sizeof address) ? -1 : dealer;
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 5) {
        std::cerr << "The arena starts this bot. Try: arena check FOLDER\n";
        return 2;
    }
    const Game game = read_game(arguments[1]);
    const int dealer = connect_to(arguments[2], std::stoi(arguments[3]));
    if (dealer < 0) {
        std::perror("Cannot reach the dealer");
        return 1;
    }
    rng.seed(std::stoul(arguments[4]));
    std::setvbuf(stdout, nullptr, _IONBF, 0);  // so that what you print stays with its hand

    dprintf(dealer, "VERSION:2.0.0\r\n");
    FILE* lines = fdopen(dealer, "r");
    for (char line[16384]; std::fgets(line, sizeof line, lines);) {
        const std::string state = split(line, '\r')[0];
        if (state.rfind("MATCHSTATE:", 0) != 0) continue;
        if (const auto view = view_of(state, game)) {
            dprintf(dealer, "%s:%s\r\n", state.c_str(), token_of(act(*view), *view, game).c_str());
        }
    }
}
