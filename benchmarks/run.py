"""Run the benchmarks and print their figures as Markdown, for docs/speed.md."""

import argparse
import importlib
import tempfile
import warnings
from pathlib import Path

SUITES = ("floors", "peers", "scripts", "scaling")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parents[2] / "shared/data")
    given = parser.parse_args()
    if set(given.suites) - set(SUITES):
        parser.error(f"the suites are {', '.join(SUITES)}")
    if not {"peers", "scripts"} >= set(given.suites or SUITES) and not given.data.is_dir():
        parser.error(f"{given.data} is absent; docs/speed.md says what it holds. `peers` and `scripts` need none.")
    warnings.simplefilter("ignore")
    for suite in given.suites or SUITES:
        with tempfile.TemporaryDirectory() as work:
            importlib.import_module(suite).run(given.data, Path(work))
