"""How each bot plays and where it loses: tracker statistics, counted from stored hands."""
