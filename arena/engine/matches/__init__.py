"""Playing one match: a function from a plain job to plain records, with no database."""
