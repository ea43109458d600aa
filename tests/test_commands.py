"""The command line: what each command prints, and its exit status."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import DEMO_GOLD, DEMO_RUN, DEMO_TAGS, xml

import haremeval

SIX_KEYS = {"gold", "system", "correct", "precision", "recall", "f1"}
PROGRAM = [sys.executable, "-m", "haremeval"]


def test_demo(cli, tmp_path):
    ran = cli("demo")
    assert (ran.status, ran.err) == (0, "")
    assert "run.xml  five      relaxed" in ran.out
    assert cli("demo", "--copy", tmp_path).status == 0
    (tmp_path / "run.xml").write_text("mine")
    assert cli("demo", "--copy", tmp_path).status == 2
    assert (tmp_path / "run.xml").read_text() == "mine"


def test_json_is_one_result_for_each_run_scenario_and_mode(cli):
    ran = cli(
        "score",
        DEMO_GOLD,
        DEMO_RUN,
        "--scenario",
        "five",
        DEMO_TAGS,
        "--scenario",
        "PESSOA",
        "--alt",
        "relaxed",
        "--alt",
        "strict",
        "--format",
        "json",
    )
    results = ran.json["results"]
    assert [(each["run"], each["scenario"], each["alt"]) for each in results] == [
        (run, scenario, alt)
        for run in (DEMO_RUN, DEMO_TAGS)
        for scenario in ("five", "PESSOA")
        for alt in ("relaxed", "strict")
    ]
    assert all(score.keys() >= SIX_KEYS for each in results for score in each["scores"].values())
    assert (
        results[0]["scores"]["classification"]["f1"]
        == haremeval.score(DEMO_GOLD, DEMO_RUN, scenario="five", alt="relaxed").f1
    )
    assert (ran.err, ran.json["warnings"]) == ("", [])
    assert ran.json["layouts"][-1] == f"{DEMO_TAGS}: tokens in column 1, tags in column 2"


@pytest.mark.parametrize("command", ["score", "compare"])
@pytest.mark.parametrize("format", ["table", "markdown", "latex", "csv"])
@pytest.mark.parametrize("measure", ["harem", "exact", "semeval", "tempo", "relations"])
def test_every_format_shows_every_measures_f1(cli, command, format, measure):
    ran = cli(
        command,
        DEMO_GOLD,
        DEMO_RUN,
        "--measure",
        measure,
        "--format",
        format,
        "--by",
        "genre",
        "--breakdown",
        "--confusion",
    )
    f1 = haremeval.score(DEMO_GOLD, DEMO_RUN, measure=measure).f1
    assert (repr(f1) if format == "csv" else f"{f1:.4f}") in ran.out
    assert "blogue" in ran.out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["score", DEMO_GOLD, "absent.xml"], 1, "absent.xml: cannot read it"),
        (["score", DEMO_GOLD, DEMO_RUN, "--scenario", "fiv"], 2, "did you mean five"),
        (["score", DEMO_GOLD, DEMO_RUN, "--measure", "exat"], 2, "did you mean exact"),
        (["score", DEMO_GOLD, DEMO_RUN, "--weights", "1,nan,1,1"], 2, "four numbers"),
        (["score", DEMO_GOLD, DEMO_RUN, "--encoding", "klingon"], 2, "unknown encoding"),
        (["score", DEMO_GOLD, DEMO_RUN, "--format", "conlleval"], 2, "needs the exact measure"),
        (["score", DEMO_GOLD], 2, "give a GOLD and a RUN"),
        (["score", "-", "-"], 2, "only one input"),
        (["compare", DEMO_GOLD, DEMO_RUN, "--resamples", "1"], 2, "--resamples"),
        (["explain", DEMO_GOLD, DEMO_RUN, "--document", "musue"], 2, "did you mean museu"),
        (["explain", DEMO_GOLD, DEMO_RUN, "--label", "LOCL"], 2, "did you mean LOCAL"),
        (["convert", DEMO_GOLD, "out.docx"], 2, "add --to"),
        (["convert", DEMO_GOLD, "no/such/folder.xml"], 1, "cannot write it"),
        (["scor"], 2, "invalid choice"),
        ([], 2, "usage"),
    ],
)
def test_errors(cli, arguments, status, message):
    ran = cli(*arguments)
    assert (ran.status, ran.out) == (status, "")
    assert message in ran.err


def test_an_option_that_the_measure_ignores_is_pointed_out(cli):
    assert "--level: the harem measure does not use it" in cli("score", DEMO_GOLD, DEMO_RUN, "--level", "type").err


def test_explain_names_each_outcome(cli):
    decisions = cli(
        "explain", DEMO_GOLD, DEMO_RUN, "--alt", "relaxed", "--scenario", "selective6", "--format", "json"
    ).json["decisions"]
    outcomes = {(each["gold"] or each["run"])["text"]: each["outcome"] for each in decisions}
    expected = {
        "Fernando Pessoa": "correct",
        "Portugal": "incomplete-label",
        "Amazonas": "wrong-label",
        "800 mil": "wrong-boundary",
        "800 mil euros": "wrong-boundary",
        "Mensagem": "missing",
        "Valeu": "spurious",
        "Museu do Azulejo de Ovar": "other-reading",
        "Oceanografia": "veiled",
        "Tile Town": "omitted",
    }
    assert {text: outcomes[text] for text in expected} == expected


def test_explain_view_and_filters(cli):
    out = cli(
        "explain", DEMO_GOLD, DEMO_RUN, "--document", "museu", "--outcome", "wrong label", "--label", "local/fisico"
    ).out
    assert "e vistas da [Ria de Aveiro]. À entrada" in out
    assert f"gold  LOCAL/FISICO/AGUAMASSA  {DEMO_GOLD}:6" in out
    assert (
        "1 + (1 − 1/10)×1 LOCAL + (1 − 1/4)×0.5 FISICO − 1/7×0.25 AGUACURSO  ⇒ "
        "gold +2.489, system +2.489, correct +2.239" in out
    )
    assert "1 decision: 1 wrong-label" in out
    assert "\x1b" not in out
    assert "\x1b[32m" in cli("explain", DEMO_GOLD, DEMO_RUN, "--color", "always").out


def test_explain_as_csv_sums_to_the_score(cli):
    rows = list(csv.DictReader(io.StringIO(cli("explain", DEMO_GOLD, DEMO_RUN, "--format", "csv").out)))
    total = sum(float(row["classification_correct"]) for row in rows)
    assert total == pytest.approx(haremeval.score(DEMO_GOLD, DEMO_RUN).scores["classification"].correct)


def test_validate_lists_every_problem(cli, write):
    ran = cli("validate", write("bad.conll", "a B-X\nb\nc O\nd O O\ne O\n"))
    assert ran.status == 1
    assert [line.split(": ")[0][-2:] for line in ran.out.splitlines()[:2]] == [":2", ":4"]
    source = xml("[LOCAL/PRAIA ID=1:a] [LOCAL ID=1:b]", "[BICHO:c] [LOCAL:?]", "x")
    path = write("odd.xml", source.data.replace(b"d3", b"d1"))
    problems = cli("validate", path, "--format", "json").json["problems"]
    assert [(each["severity"], each["line"]) for each in problems] == [
        ("error", 4),
        *[("warning", line) for line in (2, 2, 3, 3)],
    ]


def test_validate_against_a_gold(cli, write):
    ran = cli("validate", DEMO_TAGS, "--gold", DEMO_GOLD)
    assert ran.status == 0
    assert "3 of 3 gold documents paired" in ran.out
    assert cli("validate", DEMO_TAGS, "--gold", DEMO_GOLD, "--strict").status == 1
    assert (
        "its text is not that of the gold"
        in cli("validate", write("other", "Nada B-PER\ndisto O\n"), "--gold", DEMO_GOLD).out
    )


def test_stats(cli):
    found = cli("stats", DEMO_GOLD, "--format", "json").json
    assert [found[name] for name in ("documents", "entities", "vague", "alt", "omitted")] == [3, 27, 2, 2, 1]
    assert (
        found["labels"]["LOCAL"],
        found["tracks"]["relations"]["ocorre_em"],
        found["tracks"]["tempo"]["VAL_NORM"],
    ) == (10, 4, 3)
    assert "vague entities" in cli("stats", DEMO_GOLD).out


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "B-ORGANIZACAO I-ORGANIZACAO I-ORGANIZACAO O B-LOCAL"),
        (["--alt-policy", "most", "--vague-policy", "last"], "B-ORGANIZACAO O B-LOCAL O B-PESSOA"),
        (["--scenario", "LOCAL(*)", "--level", "type", "--to-scheme", "BILOU"], "O O U-LOCAL/HUMANO O U-LOCAL"),
        (["--vague-policy", "drop"], "B-ORGANIZACAO I-ORGANIZACAO I-ORGANIZACAO O O"),
        (["--bare"], "O O O O O"),
    ],
)
def test_flattening_policies(cli, write, options, expected):
    gold = xml(
        "<ALT>[ORGANIZACAO:Museu de Ovar] | [ORGANIZACAO:Museu] de [LOCAL/HUMANO:Ovar]</ALT>, [LOCAL|PESSOA:Angola]"
    )
    ran = cli("convert", write("gold.xml", gold.data), "-", "--to", "conll", *options)
    heading, *lines = ran.out.strip().split("\n")
    assert (heading, " ".join(line.split("\t")[1] for line in lines)) == ("# doc_id = d1", expected)
    assert ("dropped: 1 ALT readings" in ran.err) == ("--bare" not in options)


def test_sentences(cli, write):
    gold = xml(
        "<P>O Sr. J. Lobo pagou 1.200,50 euros. «Chega!» Foi a [LOCAL:Porto. Sul] e voltou... e saiu</P><P>Fim</P>"
    )
    assert cli("convert", write("gold.xml", gold.data), "-", "--to", "text").out.splitlines()[1:-1] == [
        "O Sr. J. Lobo pagou 1.200,50 euros.",
        "«Chega!»",
        "Foi a Porto.",
        "Sul e voltou... e saiu",
        "Fim",
    ]
    assert [
        len(json.loads(line)["tokens"])
        for line in cli("convert", write("gold.xml", gold.data), "-", "--to", "tokens").out.splitlines()
    ] == [10, 4, 10, 1]


def test_what_xml_cannot_hold_is_refused_and_the_old_output_stays(cli, write):
    output = write("out.xml", "old")
    ran = cli("convert", write("in.json", '{"text": "a b c", "entities": [[0, 3, "X"], [2, 5, "Y"]]}'), output)
    assert (ran.status, Path(output).read_text()) == (1, "old")
    assert "spans that cross" in ran.err


def test_no_output_overwrites_an_input(cli, write, tmp_path):
    gold = write("gold.xml", Path(DEMO_GOLD).read_bytes())
    os.link(gold, tmp_path / "link.xml")
    for arguments in (
        ["convert", gold, gold],
        ["convert", gold, tmp_path / "link.xml"],
        ["report", DEMO_GOLD, gold, "-o", gold],
        ["report", DEMO_GOLD, "--group", f"seeds={tmp_path / 'g*.xml'}", "-o", gold],
    ):
        assert cli(*arguments).status == 2
    assert Path(gold).read_bytes() == Path(DEMO_GOLD).read_bytes()


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_nothing_behind(tmp_path, monkeypatch, failure):
    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((haremeval.InputError, KeyboardInterrupt)):
        haremeval.convert(DEMO_GOLD, tmp_path / "out.xml")
    assert list(tmp_path.iterdir()) == []


def test_users_text_stays_text(cli, write):
    label = "=1+1\x1b[31m<b>_x_&{\\y}"
    both = write("[red]=a.json", json.dumps({"doc_id": "@d\x07", "text": "-Faro\u202e", "entities": [[0, 5, label]]}))
    printed = {
        format: cli("score", both, both, "--format", format, "--breakdown").out
        for format in ("table", "csv", "markdown", "latex")
    }
    printed |= {
        f"explain {format}": cli("explain", both, both, "--format", format).out for format in ("table", "csv", "json")
    }
    printed["stats"] = cli("stats", both).out
    assert not any(character in text for text in printed.values() for character in "\x1b\x07\u202e")
    assert "[red]=a.json" in printed["table"]
    for format in ("csv", "explain csv"):
        assert not [
            cell for row in csv.reader(io.StringIO(printed[format])) for cell in row if cell.startswith(("=", "@", "-"))
        ]
    assert r"\<b\>\_x\_\&" in printed["markdown"]
    assert r"\textless{}b\textgreater{}\_x\_\&\{\textbackslash{}y\}" in printed["latex"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_on_standard_output():
    with open("/dev/full", "wb") as full:
        ran = subprocess.run([*PROGRAM, "demo"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ran.returncode, ran.stderr) == (1, "error: cannot write the output: No space left on device\n")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")
def test_a_closed_pipe_and_ctrl_c_are_quiet(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*PROGRAM, "demo"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (141, b"")
    os.mkfifo(tmp_path / "slow")
    hearing = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    waiting = subprocess.Popen([*PROGRAM, "stats", tmp_path / "slow"], stderr=subprocess.PIPE, preexec_fn=hearing)
    # Opening the pipe returns only once the command has begun to read it.
    with open(tmp_path / "slow", "wb"):
        waiting.send_signal(signal.SIGINT)
    assert (waiting.communicate()[1], waiting.returncode) == (b"", 130)
