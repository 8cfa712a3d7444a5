"""`strength=instant`: nets that the re-solver has taught, and that play with no search."""
