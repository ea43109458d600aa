"""Second HAREM XML and First HAREM SGML, as people save them."""

import gzip
import io

import pytest
from support import figures, text_file, xml

import haremeval
from haremeval import InputError

GOLD = xml("A [ORGANIZACAO/EMPRESA:Fundição] fica em [LOCAL:São Brás].")
BODY = (
    '<DOC DOCID="d1">A <EM CATEG="ORGANIZACAO" TIPO="EMPRESA">Fundição</EM> fica '
    'em <EM CATEG="LOCAL">São Brás</EM>.</DOC>'
)
LATIN = '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
SGML = """<DOC>
<DOCID>d1</DOCID>
<GENERO>Web</GENERO>
<ORIGEM>PT</ORIGEM>
<TEXTO>
P&D > 3 | <ALT><PESSOA|ORGANIZACAO MORF="F,S" TIPO="GRUPOMEMBRO|SUB">Junta</PESSOA|ORGANIZACAO>|Junta</ALT>
em <LOCAL TIPO=GEOGRAFICO>Serra
Nova</LOCAL> <OMITIDO><OBRA TIPO="ARTE">x</OBRA></OMITIDO> &amp; <ver> mais
</TEXTO>
</DOC>
"""


@pytest.mark.parametrize(
    "content",
    [
        BODY.encode(),
        f"<x>{BODY}</x>".encode("utf-16"),
        f"{LATIN}<x>{BODY}</x>".encode("latin-1"),
        f"{LATIN}<x>{BODY}</x>".encode("utf-8-sig"),
        f"\r\n\r\nResultados\r\n{LATIN}{BODY}".encode("latin-1")
        .replace(LATIN.encode(), b"")
        .decode("latin-1")
        .encode(),
        f"\n\n{LATIN}{BODY}".encode("latin-1"),
        BODY.lower().replace("a <em", "A <em").encode(),
        BODY.replace("ORGANIZACAO", "ORGANIZAÇÃO").encode(),
        f'<!DOCTYPE x [<!-- <EM> --><!ENTITY c "ç"><!ELEMENT x ANY>]>{BODY.replace("ç", "&c;")}'.encode(),
        gzip.compress(BODY.encode()),
    ],
)
def test_xml_as_people_save_it(content, write):
    assert haremeval.score(GOLD, write("run", content)).f1 == 1


def test_standard_input(cli, write, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(BODY.encode()))))
    result = cli("score", write("gold.xml", GOLD.data), "-", "--format", "json").json["results"][0]
    assert (result["run"], result["scores"]["classification"]["f1"]) == ("<stdin>", 1)


@pytest.mark.parametrize("declaration", ["", LATIN, LATIN.replace("ISO-8859-1", "UTF-8")])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_usual_encodings_are_told_from_the_bytes(declaration, encoding, write):
    (document,) = haremeval.load(write("run", declaration + BODY.replace("fica", "“fica”"), encoding)).documents
    assert document.text == "A Fundição “fica” em São Brás."


def test_any_other_encoding_is_declared_or_given(write):
    body = '<DOC>Живу в <EM CATEG="LOCAL">Москве</EM></DOC>'
    declared, bare = (write("a", LATIN.replace("ISO-8859-1", "koi8-r") + body, "koi8-r"), write("b", body, "cp1251"))
    for collection in (haremeval.load(declared), haremeval.load(bare, encoding=f"{bare}=cp1251")):
        assert collection.documents[0].text == "Живу в Москве"
    with pytest.raises(InputError, match="b:1: its encoding is not utf-8"):
        haremeval.load(bare, encoding="utf-8")


@pytest.mark.parametrize("marked", ["<LOCAL>Faro</LOCAL>", '<ENAMEX TYPE="LOC">Faro</ENAMEX>', "<CIDADE>Faro</CIDADE>"])
def test_entities_under_another_element_are_not_taken_for_text(marked):
    with pytest.raises(InputError, match="<EM CATEG="):
        haremeval.score(xml("Em [LOCAL:Faro]"), text_file(f'<DOC DOCID="d1">Em {marked}</DOC>'), run_format="xml")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<x>\n<DOC DOCID="a">\nP&D</DOC></x>', r":3: malformed XML.*&amp;"),
        ('<x>\n<DOC DOCID="a">\n<EM>a</DOC></x>', r":3: .*<EM> of line 3 is still open"),
        ('<x>\n<DOC DOCID="a">\n<EM>a', r":3: .*truncated"),
        ('<DOC DOCID="a">a</DOC>\n<DOC DOC', r":2: .*truncated"),
        ('<DOC DOCID="a">a</DOC>\n<DOC DOCID="a">b</DOC>', r":2: .*repeats that of line 1"),
        ('<DOC DOCID="a">' + "<EM>" * 100_000, r":1: .*nested more than 100"),
        ('<DOC DOCID="a"><ALT><ALT>a</ALT></ALT></DOC>', r":1: an <ALT> inside"),
        ('<DOC DOCID="a"><ALT>' + "a|" * 10_001 + "</ALT></DOC>", r":1: .*more than 10,000 readings"),
        (
            '<DOC DOCID="a"><ALT><EM>Faro</EM>|muitos dizeres</ALT></DOC>',
            r":1: the readings of an <ALT> hold different",
        ),
        ('<DOC DOCID="a"><DOC DOCID="b"/></DOC>', r":1: a <DOC> starts inside"),
        ('<DOC DOCID="a"/>\n<EM>a</EM>', r":2: an entity stands outside"),
        ('<!DOCTYPE x [\n<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><DOC>&b;</DOC>', r":2: entity expansion refused"),
        ('<!DOCTYPE x [\n<!ENTITY a SYSTEM "secret.txt">]><DOC>&a;</DOC>', r":2: .*external"),
        ('<!DOCTYPE x SYSTEM "other.dtd">\n<DOC>&a;</DOC>', r":2: .*not declared"),
        ("<html><p>olá</p></html>", r":1: this seems to be a web page"),
        (" \n", "it is empty"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_xml_names_its_line(content, message):
    with pytest.raises(InputError, match=message):
        haremeval.load(text_file(content))


def test_input_past_the_size_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr("haremeval.formats.source.MOST_BYTES", 2**24)
    with pytest.raises(InputError, match="larger than the limit"):
        haremeval.load(write("bomb.gz", gzip.compress(b" " * 2**26, 1)))


def test_a_bar_inside_an_entity_is_text():
    (document,) = haremeval.load(xml("x <ALT>[OBRA:A|B] | [OBRA:A]-B</ALT> y")).documents
    assert [[document.wording(entity) for entity in reading] for reading in document.alts[0].readings] == [
        ["A|B"],
        ["A"],
    ]


def test_paragraphs_keep_words_apart():
    assert haremeval.load(xml("<P>um</P><P>dois</P>")).documents[0].text.split() == ["um", "dois"]


def test_sgml(write):
    path = write("gold.txt", SGML.replace("\n", "\r\n"), "latin-1")
    collection = haremeval.load(path)
    (document,) = collection.documents
    assert (collection.tagset, document.id, document.metadata) == ("harem1", "d1", {"genre": "Web", "variety": "PT"})
    assert " ".join(document.text.split()) == "P&D > 3 | Junta em Serra Nova x & <ver> mais"
    assert [(entity.labels, entity.line) for entity in document.scored_entities()] == [
        ((("LOCAL", "GEOGRAFICO"),), 7),
        ((("PESSOA", "GRUPOMEMBRO"), ("ORGANIZACAO", "SUB")), 6),
    ]
    assert figures(haremeval.score(path, path, scenario="LOCAL(*)"))["classification"] == (1.4, 1.4, 1.4)


def test_sgml_with_a_wrong_closing_tag(write):
    with pytest.raises(InputError, match=r":8: </PESSOA> closes no open"):
        haremeval.load(write("gold.txt", SGML.replace("</LOCAL>", "</PESSOA>"), "latin-1"))


def test_attributes_under_other_names():
    spelt_out = BODY.replace("CATEG", "CATEGORIA").replace("TIPO", "type")
    assert haremeval.score(GOLD, text_file(spelt_out)).f1 == 1
    with pytest.raises(InputError, match=r"has no CATEG.*CLASSE"):
        haremeval.score(GOLD, text_file(BODY.replace("CATEG", "CLASSE")))
