"""Running a stored decision again, and writing a spot in a line."""
