"""Files that are not read: what each seems to be, and what to do."""

import re

from haremeval.errors import InputError
from haremeval.formats.dialect import Content
from haremeval.formats.source import Source

_AS_JSON = "save it as JSON Lines, or load it in Python and pass it to haremeval.score"
_BINARY = {
    b"PK\x03\x04": "a ZIP archive or an Office file; unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Office file; save the sheet as CSV",
    b"%PDF": "a PDF; export the annotations from the tool that made them",
    b"\x93NUMPY": f"a NumPy array; {_AS_JSON}",
    b"ARROW1": "an Arrow file; save it as Parquet",
    b"\xff\xff\xff\xff": "a data set's Arrow file; save it with to_parquet, or pass the Dataset in Python",
    b"SQLite format 3": "a database; export the annotations from the tool that keeps them",
    b"BZh9": "compressed with bzip2; unpack it, or use gzip",
    b"\xfd7zXZ": "compressed with xz; unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard; unpack it, or use gzip",
    **{bytes([0x80, protocol]): f"a pickle, which is never opened; {_AS_JSON}" for protocol in range(2, 6)},
}
_AS_SPANS = "write JSON Lines with `text` and `entities`"
_TEXT = {
    r"version https://git-lfs": "a Git LFS pointer; fetch the real file with git lfs pull",
    r"\w+[|\0\t]\d+\W\d+[|\0\t]": f"a BioCreative II list, whose offsets skip spaces; {_AS_SPANS}",
    r'c="[^\n]*" \d+:\d+ \d+:\d+\|\|': f"an i2b2 concept list, by line and word; {_AS_SPANS}",
    r"(?s).{0,2000}<xmi:XMI": "UIMA XMI; export it as WebAnno TSV 3 or CoNLL",
    r"(?si).{0,500}<(?:!doctype html|html)": "a web page with no entity marks; was it saved in place of the data?",
    r"<[?!\w][^<>]*>\s*<": f"XML with no <DOC> element, so not a HAREM collection; {_AS_SPANS}",
    r"processed \d+ tokens": "conlleval's report; give the file that it scored",
}


class Unmarked(InputError):
    """Plain text, which only a blind test file may be."""


def refuse_binary(source: Source) -> None:
    for opening, advice in _BINARY.items():
        if source.data.startswith(opening):
            raise InputError(f"this seems to be {advice}", source.name)


def unread(content: Content) -> InputError:
    head = content.text[:4000].lstrip()
    advice = next((advice for pattern, advice in _TEXT.items() if re.match(pattern, head)), None)
    if advice:
        return InputError(f"this seems to be {advice}", content.name, 1)
    problem = "no tags found: this seems to be plain text, with no entity marked"
    return Unmarked(f"{problem}; `haremeval formats` lists what is read", content.name, 1)
