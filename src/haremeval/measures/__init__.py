"""From an alignment to decisions and counts."""
