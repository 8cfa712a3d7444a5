"""`arena serve`: a season of teams and tournaments, and the site that shows it."""
