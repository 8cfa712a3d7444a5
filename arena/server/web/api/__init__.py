"""The JSON API. Its docstrings and models make the OpenAPI description."""
