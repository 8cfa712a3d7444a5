// What your bot sees, and what it can do. arena.cpp fills it in.

#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

using Card = std::string;  // such as "As" or "Td": a rank, and one of the suits c, d, h and s

// A card's rank, from 2 to 14 for an ace.
inline int rank_of(const Card& card) { return std::string("23456789TJQKA").find(card[0]) + 2; }

// An action as the whole table saw it.
struct Move {
    std::string street;
    int position;
    std::string kind;  // "fold", "check", "call", "bet" or "raise"
    int amount;        // the player's total on that street afterwards, or 0 if it put nothing in
};

// What you know when you must act. Position 0 sits left of the button, and the last position is
// the button. Heads-up, position 0 is therefore the big blind.
struct View {
    int position = 0;  // yours
    std::vector<Card> hole, board;
    std::string street;  // "preflop", "flop", "turn" or "river"
    int big_blind = 0;
    int pot = 0;  // every chip put in so far, this street's bets included
    int to_call = 0;
    int min_raise_to = 0, max_raise_to = 0;  // both 0 when no raise is allowed
    std::vector<int> stacks;                 // by position: chips behind
    std::vector<int> bets;                   // by position: chips put in on this street
    std::vector<bool> folded;                // by position
    std::vector<Move> history;               // of this hand

    bool can_raise() const { return max_raise_to > 0; }

    // How many others are still in the hand.
    int opponents() const { return std::count(folded.begin(), folded.end(), false) - 1; }

    // The share of the pot that you must win for a call to break even.
    double pot_odds() const { return double(to_call) / (pot + to_call); }

    // The legal amount nearest to a call plus `fraction` of the pot after it.
    int pot_raise(double fraction) const {
        double wanted = bets[position] + to_call + std::round(fraction * (pot + to_call));
        return std::clamp<double>(wanted, min_raise_to, max_raise_to);
    }
};

struct Action {
    char kind;
    int amount;
};

inline const Action FOLD{'f', 0};
inline const Action CALL{'c', 0};  // or check

// Bet or raise, so that your total on this street is `amount`.
inline Action raise_to(int amount) { return {'r', amount}; }

inline std::mt19937 rng;  // seeded by the arena for each match

// A random number that is at least 0, and less than 1.
inline double chance() { return rng() / 4294967296.0; }

// Your bot, which is in bot.cpp.
Action act(const View& view);
