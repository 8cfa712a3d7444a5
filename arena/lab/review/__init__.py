"""Having a judge say what each move of a bot cost."""
