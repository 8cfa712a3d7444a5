"""Protocol 2.0.0 of the Annual Computer Poker Competition (ACPC), in both directions."""
