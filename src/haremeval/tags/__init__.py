"""Tokens with tags, and the one decoder that turns tags into entities."""
