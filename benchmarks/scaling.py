"""Every command, format and measure: on the demo, on the full gold, and on ten times it."""

import sys
from pathlib import Path

import inputs
from harness import HAREMEVAL, processes, row, table

import haremeval
from haremeval import demo

_IN_PYTHON = "import haremeval, sys; gold, run, out = sys.argv[1:]; haremeval.{}"
_JOBS = {
    **{
        f"score, {name}": ["score", "{gold}", "{run}", "--measure", name]
        for name in ("harem", "exact", "semeval", "tempo", "relations")
    },
    **{f"score, run as {name}": ["score", "{gold}", f"{{{name}}}"] for name in ("jsonl", "conll", "tokens", "spans")},
    "score, run with no IDs": ["score", "{gold}", "{unmarked}"],
    "score, a quarter of the words changed": ["score", "{gold}", "{changed}"],
    "score, every word marked": ["score", "{gold}", "{marked}"],
    "score, `--by length`": ["score", "{gold}", "{run}", "--by", "length"],
    "explain": ["explain", "{gold}", "{run}"],
    "explain, JSON": ["explain", "{gold}", "{run}", "--format", "json"],
    "compare": ["compare", "{gold}", "{run}", "{changed}"],
    "report, one scenario": ["report", "{gold}", "{run}", "-o", "{out}.html", "--scenario", "total"],
    "validate": ["validate", "{run}", "--gold", "{gold}"],
    "stats": ["stats", "{gold}"],
    **{f"convert to {name}": ["convert", "{gold}", "{out}", "--to", name] for name in ("xml", "jsonl", "conll")},
    "Python `load`": "load(gold)",
    "Python `score`": "score(gold, run)",
    "Python `explain`": "explain(gold, run)",
}


def _files(gold, run, folder):
    files = {"gold": gold, "run": run, "out": folder / "out", "unmarked": folder / "unmarked"}
    for name in ("jsonl", "conll", "tokens", "spans"):
        files[name] = folder / name
        haremeval.convert(run, files[name], to=name)
    lines = files["conll"].read_text("utf-8").splitlines(keepends=True)
    files["unmarked"].write_text("".join(line for line in lines if not line.startswith("# doc_id")), "utf-8")
    haremeval.convert(run, folder / "bare.xml", bare=True)
    files["marked"] = inputs.every_word_marked(folder / "bare.xml", folder / "marked.xml")
    files["changed"] = inputs.heavily_changed(run, folder / "changed.xml")
    return files


def _command(job, files):
    if isinstance(job, str):
        return [sys.executable, "-c", _IN_PYTHON.format(job), files["gold"], files["run"], files["out"]]
    return [HAREMEVAL, *(word.format(**files) for word in job)]


def run(data, work):
    sources = data / "harem2/CDSegundoHAREMReRelEM.xml", data / "runs/synthetic-relations.xml"
    sizes = []
    for number, (times, as_one) in enumerate([(0, False), (1, False), (10, False), (10, True)]):
        folder = Path(work, f"size{number}")
        folder.mkdir()
        larger = (inputs.repeated(each, folder / each.name, times, as_one=as_one) for each in sources)
        sizes.append(_files(*(larger if times else (demo.GOLD, demo.RUN)), folder))
    headings = "demo, ms", "full gold, ms", "10×, times", "MB", "10× as one document, times", "MB"
    table("Growth", "job", *headings)
    for name, job in _JOBS.items():
        tiny, full = processes(*(_command(job, files) for files in sizes[:2]), rounds=3)
        cells = []
        for cost in processes(*(_command(job, files) for files in sizes[2:]), rounds=2):
            times = cost.seconds / full.seconds
            cells += (f"{times:.1f}", f"{cost.megabytes:.0f}")
        row(name, f"{tiny.seconds * 1000:.0f}", f"{full.seconds * 1000:.0f}", *cells)
    alts = [inputs.large_alt(work / f"alt{size}.xml", size) for size in (500, 5000)]
    small, large = processes(*([HAREMEVAL, "score", each, each, "--alt", "strict,relaxed"] for each in alts), rounds=3)
    print(f"\nAn ALT of 5,000 readings takes {large.seconds / small.seconds:.1f} times as long as one of 500.")
