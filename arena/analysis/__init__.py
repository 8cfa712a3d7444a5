"""What the hands add up to: leaderboards, tracker statistics and reports."""
