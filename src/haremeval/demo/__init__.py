"""The bundled example: an invented Portuguese gold, and two invented runs."""

import os

from haremeval.errors import InputError, UsageError

_FOLDER = os.path.dirname(__file__)
_FILES = ("gold.xml", "run.xml", "tagger.conll", "campaign.toml")
GOLD, RUN = (os.path.join(_FOLDER, name) for name in _FILES[:2])

INTRODUCTION = """\
HAREM's gold admits that language is ambiguous. In this example:

  ALT       [Museu do Azulejo de Ovar] or [Museu do Azulejo] de [Ovar]
            Strict ALT gives each reading half the weight; relaxed ALT takes the run's best.
  vague     In "[Portugal] assinou o acordo", Portugal is both LOCAL and ORGANIZACAO.
  scenario  "five" keeps only PESSOA, LOCAL, ORGANIZACAO, TEMPO and VALOR, without their types.

"""
NEXT_STEPS = """
Try the rest on the same files:

  haremeval demo --copy example
  haremeval explain example/gold.xml example/run.xml --outcome errors
  haremeval report example/gold.xml example/run.xml example/tagger.conll -o report.html
"""


def copy_to(folder: str) -> list[str]:
    """Write the example's files, never over a file that differs."""
    from haremeval.formats.source import fetch_file
    from haremeval.formats.writers.output import write_whole

    contents = {os.path.join(folder, name): fetch_file(os.path.join(_FOLDER, name)).data for name in _FILES}
    for path, data in contents.items():
        if os.path.exists(path) and fetch_file(path).data != data:
            raise UsageError(f"{path} exists already; name another folder")
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder: {error.strerror}", folder) from None
    for path, data in contents.items():
        write_whole(path, data.decode())
    return list(contents)
