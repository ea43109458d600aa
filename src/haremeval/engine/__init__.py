"""One pipeline, read → pair → decide → total, here or on an executor."""
