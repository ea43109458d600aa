import re

from haremeval.formats.dialect import Content, Dialect, Parsed, one_layer
from haremeval.formats.harem import HEAD

_FIRST_HAREM = re.compile(r"<DOC>\s*<DOCID>|<(?:PESSOA|LOCAL|ORGANIZA..O)[\s|>]", re.IGNORECASE)
_EM = re.compile(r"<EM\s[^<>]{0,500}CATEG", re.IGNORECASE)


def _is_sgml(content: Content) -> bool:
    return bool(_FIRST_HAREM.search(content.text, 0, HEAD) and not _EM.search(content.text, 0, HEAD))


def _read_sgml(content: Content) -> Parsed:
    from haremeval.formats.harem.sgml import read_sgml

    return one_layer(content.name, lambda _: read_sgml(content.text, content.name))


def _read_xml(content: Content) -> Parsed:
    from haremeval.formats.harem.xml import read_xml

    return one_layer(content.name, lambda options: read_xml(content.text, content.name, options.role))


DIALECTS = [
    Dialect(
        name="xml",
        title="Second HAREM XML",
        sample={
            "run.xml": '<DOC DOCID="d1"><EM CATEG="PER">Ana Sousa</EM> vive em <EM CATEG="LOC">Évora</EM> .</DOC>\n'
        },
        recognises=lambda content: not _is_sgml(content),
        read=_read_xml,
        in_parts=True,
    ),
    Dialect(
        name="sgml",
        title="First HAREM SGML",
        sample={
            "run.txt": "<DOC>\n<DOCID>d1</DOCID>\n"
            "<TEXTO><PER>Ana Sousa</PER> vive em <LOC>Évora</LOC> .</TEXTO>\n</DOC>\n"
        },
        recognises=_is_sgml,
        read=_read_sgml,
    ),
]
