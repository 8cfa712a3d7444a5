"""`arena train`: lending a learner matches, checkpoints and a log, and testing it."""
