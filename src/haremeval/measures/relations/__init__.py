"""The ReRelEM track: relations between entities."""
