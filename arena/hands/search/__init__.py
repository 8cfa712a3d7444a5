"""Finding stored hands, telling one, and running SQL over them."""
