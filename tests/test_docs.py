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

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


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
    for collection in DATA.glob("harem1/*.xml"):
        Path(collection.name).symlink_to(collection)
    names = {}
    for language, name, block in BLOCK.findall(read(page)):
        if name:
            Path(name).write_text(block, "utf-8")
        elif language == "console":
            run_commands(block, cli)
        elif language == "pycon":
            run_doctest(block, names)


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / path if path else page
            assert target.is_file(), f"{page.name}: {path}"
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE) if anchor else [""]
            assert anchor in [each.lower().replace(" ", "-") for each in headings], f"{page.name}: {anchor}"


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", read(ROOT / "README.md"), re.MULTILINE)
    assert command in read(ROOT / ".ci/run")
