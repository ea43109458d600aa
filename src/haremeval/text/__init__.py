"""Plain text: positions in it, its differences from another text, its tokens and sentences."""
