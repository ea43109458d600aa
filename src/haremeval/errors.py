"""The errors that a user can cause. Anything else that is raised is a bug."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence


class HaremevalError(ValueError):
    """Base of every error that haremeval raises on purpose."""


MOST_ERRORS = 1000
"""How many errors a reader collects before it gives up."""


class UsageError(HaremevalError):
    """An option has a value that makes no sense."""


class InputError(HaremevalError):
    """An input cannot be read, or cannot be scored against this gold."""

    def __init__(self, problem: str, file: str, line: int = 0) -> None:
        file, line = located(file, line)
        super().__init__(problem, file, line)
        self.problem = problem
        self.file = file
        self.line = line
        self.others: Sequence[InputError] = ()
        """Further errors in the same input, which `validate` lists too."""

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.problem}"


class HaremevalWarning(UserWarning):
    """Something in an input that its user should act on."""


def raise_first(errors: Sequence[InputError]) -> None:
    """Raise the first of these errors, if there is one, with the rest attached."""
    if errors:
        errors[0].others = [*errors[0].others, *(each for error in errors[1:] for each in (error, *error.others))]
        raise errors[0]


class FolderName(str):
    """A folder that is read as one file, so that its lines are numbered on through its files."""

    files: Sequence[str]
    first_lines: Sequence[int]


def located(file: str, line: int) -> tuple[str, int]:
    """The real file and line."""
    if not isinstance(file, FolderName) or not line:
        return str(file), line
    index = max(bisect_right(file.first_lines, line) - 1, 0)
    return file.files[index], max(line - file.first_lines[index] + 1, 1)


def place(file: str, line: int) -> str:
    """`file:line`, or the file alone where the line is unknown (0)."""
    file, line = located(file, line)
    return f"{file}:{line}" if line else file


def excerpt(value: object, limit: int = 60) -> str:
    """A user's value, quoted and short enough for a message."""
    text = " ".join(value.split()) if isinstance(value, str) else str(value)
    return repr(text if len(text) <= limit else text[: limit - 1] + "…")


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def nearest(name: str, valid: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_upper = {candidate.upper(): candidate for candidate in valid}
    close = get_close_matches(name[:100].upper(), by_upper, n=1, cutoff=0.5)
    return by_upper[close[0]] if close else None


def unknown(kind: str, name: str, valid: Iterable[str]) -> UsageError:
    """The error for a mistyped name, with the nearest valid one."""
    names = list(valid)
    if close := nearest(name, names):
        hint = f"did you mean {close}?"
    else:
        hint = f"choose from {', '.join(names[:40])}" if names else "there are none"
    return UsageError(f"unknown {kind} {excerpt(name)}; {hint}")


def choose(kind: str, name: object, valid: Iterable[str]) -> str:
    """The valid name that `name` spells, in any letter case."""
    names = list(valid)
    for candidate in names:
        if candidate.lower() == str(name).lower():
            return candidate
    raise unknown(kind, str(name), names)
