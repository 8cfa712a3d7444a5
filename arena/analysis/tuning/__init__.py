"""What the hands of `arena tune` say about the options of a bot."""
