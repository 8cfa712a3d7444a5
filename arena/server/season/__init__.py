"""A season: teams, their uploads, the ladder, and who may see what. It knows no HTTP."""
