"""One made-up hand, as each site would write it.

Blinds are 0.50/1 and antes 0.10. Di comes back with a live big blind and a dead small one, raises,
and folds to Ann's all-in. Bob calls for less and wins. Cy folds, and the rake is 1.50.
"""

RESULTS = {"Ann": -20.1, "Bob": 23.3, "Cy": -0.1, "Di": -4.6}

POKERSTARS = """\
PokerStars Zoom Hand #1001:  Hold'em No Limit ($0.50/$1.00 USD) - 2021/03/04 5:06:07 ET
Table 'Test' 6-max Seat #6 is the button
Seat 1: Ann ($1,200 in chips)
Seat 2: Bob ($20.10 in chips)
Seat 3: Eve ($50 in chips) is sitting out
Seat 4: Di ($100 in chips)
Seat 6: Cy ($100 in chips)
Ann: posts the ante $0.10
Bob: posts the ante $0.10
Di: posts the ante $0.10
Cy: posts the ante $0.10
Ann: posts small blind $0.50
Bob: posts big blind $1
Di: posts small & big blinds $1.50
*** HOLE CARDS ***
Dealt to Cy [7c 2d]
Di: raises $3 to $4
Eve said, "Ann: folds *** FLOP *** [2c 3c 4c] PokerStars Hand #5: "
Cy: folds
Ann: raises $1,195.90 to $1,199.90 and is all-in
Bob: calls $19 and is all-in
Di: folds
Uncalled bet ($1,179.90) returned to Ann
*** FLOP *** [Th 9h 2s]
*** TURN *** [Th 9h 2s] [3d]
*** RIVER *** [Th 9h 2s 3d] [4c]
*** SHOW DOWN ***
Ann: shows [Ks Kd] (a pair of Kings)
Bob: shows [As Ad] (a pair of Aces)
Bob collected $43.40 from pot
*** SUMMARY ***
Total pot $44.90 | Rake $1.50
Board [Th 9h 2s 3d 4c]
Seat 1: Ann (small blind) showed [Ks Kd] and lost with a pair of Kings
Seat 2: Bob (big blind) showed [As Ad] and won ($43.40) with a pair of Aces
"""

FULL_TILT = """\
Full Tilt Poker Game #1002: Table Test (6 max) - NL Hold'em - $0.50/$1 - 5:06:07 ET - 2021/03/04
Seat 1: Ann ($1,200)
Seat 2: Bob ($20.10)
Seat 4: Di ($100)
Seat 6: Cy ($100)
Ann antes $0.10
Bob antes $0.10
Di antes $0.10
Cy antes $0.10
Ann posts the small blind of $0.50
Bob posts the big blind of $1
Di posts a dead small blind of $0.50
Di posts $1
The button is in seat #6
*** HOLE CARDS ***
Dealt to Cy [7c 2d]
Di raises to $4
Bob: Ann folds
Cy folds
Ann raises to $1,199.90, and is all in
Bob calls $19, and is all in
Di folds
Ann shows [Ks Kd]
Bob shows [As Ad]
Uncalled bet of $1,179.90 returned to Ann
*** FLOP *** [Th 9h 2s]
*** TURN *** [Th 9h 2s] [3d]
*** RIVER *** [Th 9h 2s 3d] [4c]
Bob wins the pot ($43.40) with a pair of Aces
*** SUMMARY ***
Total pot $44.90 | Rake $1.50
Seat 1: Ann (small blind) showed [Ks Kd] and lost with a pair of Kings
Seat 2: Bob (big blind) showed [As Ad] and won ($43.40) with a pair of Aces
"""

PARTYPOKER = """\
***** Hand History for Game 1003 *****
$100 USD NL Texas Hold'em - Thursday, March 04, 05:06:07 EST 2021
Table Test (Real Money)
Seat 6 is the button
Total number of players : 4/6
Seat 4: Di ( $100 USD )
Seat 1: Ann ( $1,200 USD )
Seat 6: Cy ( $100 USD )
Seat 2: Bob ( $20.10 USD )
Ann posts ante [$0.10 USD]
Bob posts ante [$0.10 USD]
Di posts ante [$0.10 USD]
Cy posts ante [$0.10 USD]
Ann posts small blind [$0.50 USD].
Bob posts big blind [$1 USD].
Di posts big blind + dead [$1.50].
** Dealing down cards **
Dealt to Cy [  7c 2d ]
Di raises [$3 USD]
Cy folds
Ann is all-In  [$1,199.40 USD]
Bob is all-In  [$19 USD]
Di folds
** Dealing Flop ** [ Th, 9h, 2s ]
** Dealing Turn ** [ 3d ]
** Dealing River ** [ 4c ]
Ann shows [ Ks, Kd ]a pair of Kings.
Bob shows [ As, Ad ]a pair of Aces.
Ann wins $1,179.90 USD from the side pot 1 with a pair of Kings.
Bob wins $43.40 USD from the main pot with a pair of Aces.
"""

ONGAME = """\
***** History for hand R5-1-1004 *****
Start hand: Thu Mar 4 05:06:07 CET 2021
Table: Test [1] (NO_LIMIT TEXAS_HOLDEM €0.50/€1, Real money)
Button: seat 6
Players in round: 4
Seat 1: Ann (€1,200)
Seat 2: Bob (€20.10)
Seat 4: Di (€100)
Seat 6: Cy (€100)
Ann posts ante €0.10
Bob posts ante €0.10
Di posts ante €0.10
Cy posts ante €0.10
Ann posts small blind (€0.50)
Bob posts big blind (€1)
Di posts big blind (€1)
Di posts dead blind (€0.50)
---
Dealing pocket cards
Dealing to Cy: [7c, 2d]
Di raises €3 to €4
Cy folds
Ann raises €1,199.40 to €1,199.90 [all in]
Bob calls €19 [all in]
Di folds
--- Dealing flop [Th, 9h, 2s]
--- Dealing flop [Th, 9h, 2s]
--- Dealing turn [3d]
--- Dealing river [4c]
---
Summary:
Main pot: €44.90 won by Bob (€43.40)
Rake taken: €1.50
Seat 1: Ann (€1,179.90), net: -€20.10, [Ks, Kd]
Seat 2: Bob (€43.40), net: +€23.30, [As, Ad]
Seat 4: Di (€95.40), net: -€4.60
Seat 6: Cy (€99.90), net: -€0.10
***** End of hand R5-1-1004 *****
"""

ABSOLUTE = """\
Stage #1005: Holdem  No Limit $1, $0.10 ante - 2021-03-04 05:06:07 (ET)
Table: TEST (Real Money) Seat #6 is the dealer
Seat 6 - Cy ($100 in chips)
Seat 1 - Ann ($1,200 in chips)
Seat 2 - Bob ($20.10 in chips)
Seat 3 - Eve ($50 in chips)
Seat 4 - Di ($100 in chips)
Ann - Ante $0.10
Bob - Ante $0.10
Eve - Ante $0.10
Di - Ante $0.10
Cy - Ante $0.10
Ann - Posts small blind $0.50
Bob - Posts big blind $1
Eve - Ante returned $0.10
Di - Posts dead $1.50 dead $0.50
*** POCKET CARDS ***
Dealt to Cy [7c 2d]
Di - Raises $3 to $4
Cy - Folds
Ann - All-In(Raise) $1,199.40 to $1,199.90
Bob - All-In $19
Di - Folds
Ann - returned ($1,179.90) : not called
*** FLOP *** [10h 9h 2s]
*** TURN *** [10h 9h 2s] [3d]
*** RIVER *** [10h 9h 2s 3d] [4c]
*** SHOW DOWN ***
Ann - Shows [Ks Kd] (One pair, kings)
Bob - Shows [As Ad] (One pair, aces)
Bob Collects $43.40 from main pot
*** SUMMARY ***
Total Pot($44.90) | Rake ($1) | Jackpot Rake ($0.50)
"""

IPOKER = """\
<?xml version="1.0" encoding="utf-8"?>
<session sessioncode="1"><general><client_version>22.1</client_version>
<gametype>Holdem NL 0,50€/1€</gametype><tablename>Test</tablename></general>
<game gamecode="1006"><general><startdate>2021-03-04 05:06:07</startdate><players>
<player seat="1" name="Ann" chips="1 200€" dealer="0" win="0€" bet="1 200€"/>
<player name="Bob" win="43,40€" seat="2" dealer="0" chips="20,10€" bet="20,10€"/>
<player seat="3" name="" chips="0€"/><player seat="5" name="" chips="0€"/>
<player seat="4" name="Di" chips="100€" dealer="0" win="0€" bet="4,60€"/>
<player seat="6" name="Cy" chips="100€" dealer="1" win="0€" bet="0,10€"/>
</players></general><round no="0">
<action no="1" player="Ann" type="15" sum="0,10€"/><action no="5" player="Ann" type="1" sum="0,5€"/>
<action no="8" player="Di" type="2" sum="1€"/><action no="7" player="Di" type="1" sum="0,50€"/>
<action no="2" player="Bob" type="15" sum="0,10€"/><action no="6" player="Bob" type="2" sum="1€"/>
<action no="3" player="Di" type="15" sum="0,10€"/><action no="4" player="Cy" type="15" sum="0,10€"/>
</round><round no="1">
<cards type="Pocket" player="Di">X X</cards><action no="9" player="Di" type="23" sum="4€"/>
<action no="13" player="Di" type="0" sum="0€"/>
<cards type="Pocket" player="Cy">C7 D2</cards><action sum="0€" type="0" player="Cy" no="10"/>
<cards type="Pocket" player="Ann">SK DK</cards>
<action no="11" player="Ann" type="7" sum="1 199,40€"/>
<cards player="Bob" type="Pocket">SA DA</cards><action no="12" player="Bob" type="7" sum="19€"/>
</round><round no="2"><cards type="Flop">H10 H9 S2</cards></round>
<round no="3"><cards type="Turn">D3</cards></round>
<round no="4"><cards type="River">C4</cards></round></game></session>
"""

SITES = {
    "pokerstars": POKERSTARS,
    "full tilt": FULL_TILT,
    "partypoker": PARTYPOKER,
    "ongame": ONGAME,
    "absolute": ABSOLUTE,
    "ipoker": IPOKER,
}
