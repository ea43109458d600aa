"""Around the process: limits, closed streams, signals and narrow encodings lose nothing and show no traceback."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import DEMO_GOLD, DEMO_RUN, exact, text_file, xml

import haremeval
from haremeval import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these use a POSIX shell and /proc")
PROGRAM = str(Path(sys.executable).with_name("haremeval"))


def shell(command, folder, **variables):
    # A limit on file size would also cut the byte code that Python caches.
    environment = {
        **os.environ,
        "H": PROGRAM,
        "G": DEMO_GOLD,
        "R": DEMO_RUN,
        "PYTHONDONTWRITEBYTECODE": "1",
        **variables,
    }
    ran = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, capture_output=True, check=False)
    assert b"Traceback" not in ran.stderr
    return ran


def test_a_short_write_is_an_error(tmp_path):
    ran = shell("ulimit -f 1; PYTHONUNBUFFERED=1 $H convert $G - --to jsonl > out", tmp_path)
    assert (ran.returncode, b"cannot write" in ran.stderr) == (1, True)


def test_standard_input_is_never_overwritten(tmp_path):
    (tmp_path / "f.conll").write_text("a  B-X\n")
    assert shell("$H convert - f.conll < f.conll", tmp_path).returncode
    assert (tmp_path / "f.conll").read_text() == "a  B-X\n"


def test_a_brat_gold_keeps_its_text_when_the_run_is_piped(tmp_path):
    (tmp_path / "d.txt").write_text("Ana mora no Porto")
    (tmp_path / "d.ann").write_text("T1\tPER 0 3\tAna\nT2\tLOC 12 17\tPorto\n")
    (tmp_path / "run").write_text("Ana B-PER\nmora O\nno O\nPorto O\n")
    piped = shell("$H score d.ann - < run", tmp_path)
    assert (piped.returncode, b"0.6667" in piped.stdout) == (0, True)
    assert piped.stdout.replace(b"<stdin>", b"run") == shell("$H score d.ann run", tmp_path).stdout


def test_closed_streams(tmp_path):
    assert b"standard input is closed" in shell("$H score $G - <&-", tmp_path).stderr
    assert b"0.8441" in shell("$H score $G $R 2>&-", tmp_path).stdout
    assert all(map(json.loads, shell("$H convert $G - --to jsonl 2>&-", tmp_path).stdout.splitlines()))


@pytest.mark.parametrize("encoding", ["cp1252", "cp850"])
def test_a_narrow_console(encoding, tmp_path):
    (tmp_path / "both").write_text("北京 B-地 B-地\né O B-人\n", "utf-8")
    for command in ("score both", "explain both", "score --help", "stats both"):
        assert shell(f"$H {command}", tmp_path, PYTHONIOENCODING=encoding).returncode == 0
    assert rb"\u5730" in shell("$H score both", tmp_path, PYTHONIOENCODING=encoding).stdout
    for format in ("json", "csv"):
        assert (
            "地"
            in shell(
                f"$H score both --breakdown --format {format}", tmp_path, PYTHONIOENCODING=encoding
            ).stdout.decode()
        )


def test_a_side_with_no_tokens_is_refused():
    empty = text_file("-DOCSTART- O\n\n")
    for sides in (
        (xml("[PESSOA:Ana]"), empty),
        (empty, text_file("a O\n")),
        ([{"tokens": [], "ner_tags": []}], text_file("a O\n")),
    ):
        with pytest.raises(InputError):
            exact(*sides)
    assert haremeval.validate(empty).errors


def children_of(process):
    with contextlib.suppress(OSError):
        return [
            int(each) for path in Path(f"/proc/{process}/task").glob("*/children") for each in path.read_text().split()
        ]
    return []


def is_running(process):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def eventually(find):
    for _ in range(2000):
        if found := find():
            return found
        time.sleep(0.01)
    return None


@pytest.mark.parametrize("victim", ["parent", "worker"])
def test_workers_end_with_their_parent_and_a_lost_one_is_an_error(victim, tmp_path):
    runs = [DEMO_RUN] * 3000
    with open(tmp_path / "errors", "w+") as errors:
        parent = subprocess.Popen(
            [PROGRAM, "score", DEMO_GOLD, *runs, "--jobs", "2", "--scenario", "all", "--format", "csv"],
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        workers = eventually(lambda: len(found := children_of(parent.pid)) > 1 and found)
        os.kill(
            parent.pid if victim == "parent" else workers[-1], signal.SIGTERM if victim == "parent" else signal.SIGKILL
        )
        assert parent.wait(60)
        assert eventually(lambda: not any(map(is_running, workers)))
    told = (tmp_path / "errors").read_text()
    assert ("Traceback" in told, "a worker died" in told) == (False, victim == "worker")
