ante: 0
blind_structure:
  3: {small_blind: 20, ante: 2}
initial_stack: 200
max_round: 8
small_blind: 5
ai_players:
  - {name: old, path: stock.py}
  - {name: older, path: stock.py}
