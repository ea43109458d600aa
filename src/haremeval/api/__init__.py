"""The Python interface. The command line calls nothing else to get a result."""
