"""Playing matches: the match loop, the seats, the workers and the measure of luck."""
