"""Small helpers that know nothing of poker."""
