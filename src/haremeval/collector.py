"""For the processes that are haremeval's own. As a library it leaves the garbage collector alone."""

import gc


def collect_seldom() -> None:
    """Reading makes many small objects and little garbage."""
    gc.set_threshold(1_000_000, 100, 100)
