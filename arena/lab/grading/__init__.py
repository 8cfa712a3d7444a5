"""Grading a class: from a learning platform's download to marks and feedback."""
