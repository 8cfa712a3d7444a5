"""Taking the luck out of results, with terms whose mean is known to be zero."""
