"""The manual's examples run, and print what it shows.

A `console` block holds commands, each followed by some of its lines of output. A `pycon` block is a doctest.
A block with a file name after its language is saved under that name.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import DATA, ROOT, needs_shared

from haremeval.formats.registry import every_dialect

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FORMAT_ROW = r"\| `([\w-]+)` \| `haremeval (score [^`]*)` \|"


def read(page):
    return page.read_text("utf-8")


def run_commands(block, cli):
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        program, *arguments = shlex.split(command)
        if program == "python":
            subprocess.run([sys.executable, ROOT / arguments[0], *arguments[1:]], check=True)
            continue
        ran = cli(*arguments)
        assert (program, ran.status) == ("haremeval", 0), ran.err
        for line in shown:
            assert line in (ran.out + ran.err).splitlines(), f"{command}\n{ran.out}{ran.err}"


def run_doctest(block, names):
    test = doctest.DocTestParser().get_doctest(block, names, "example", None, 0)
    failures = []
    doctest.DocTestRunner().run(test, out=failures.append, clear_globs=False)
    assert not failures, "".join(failures)
    names.update(test.globs)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[needs_shared] * (page.name == "guide.md"))
        for page in PAGES
        if re.search("```(console|pycon)", read(page))
    ],
)
def test_examples(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for collection in DATA.glob("harem[12]/*.xml"):
        Path(collection.name).symlink_to(collection)
    names = {}
    for language, name, block in BLOCK.findall(read(page)):
        if name:
            Path(name).write_text(block, "utf-8")
        elif language == "console":
            run_commands(block, cli)
        elif language == "pycon":
            run_doctest(block, names)


def test_the_table_of_formats_is_the_registrys(cli):
    assert cli("formats", "--markdown").out in read(ROOT / "docs/formats.md")


@pytest.mark.parametrize(("name", "command"), re.findall(FORMAT_ROW, read(ROOT / "docs/formats.md")))
def test_each_row_of_it_scores_its_sample(name, command, cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("gold.conll", "# doc_id = d1\nAna B-PER\nSousa I-PER\nvive O\nem O\nÉvora B-LOC\n. B-LOC\n")
    sample = every_dialect()[name][1].sample
    for file, text in sample.items():
        write(file if len(sample) == 1 else f"folder/{file}", text)
    assert "1.0000  0.6667  0.8000" in cli(*command.split()).out


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub("`[^`\n]+`", "", read(page))):
            target = page.parent / path if path else page
            assert target.is_file(), f"{page.name}: {path}"
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub("[,.]", "", each.lower()).replace(" ", "-") for each in headings], (
                f"{page.name}: {anchor}"
            )


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", read(ROOT / "README.md"), re.MULTILINE)
    assert command in read(ROOT / ".ci/run")
