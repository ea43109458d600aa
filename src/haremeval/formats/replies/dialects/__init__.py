"""One module for each group of dialects. The registry finds them here."""
