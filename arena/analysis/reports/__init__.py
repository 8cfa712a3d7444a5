"""The HTML report, from parts that any other page can use too."""
