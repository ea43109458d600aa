import re
from functools import partial

from haremeval.errors import InputError, excerpt
from haremeval.formats.dialect import Content, Dialect, Layer, Parsed, Rank
from haremeval.formats.options import ReadOptions
from haremeval.formats.standoff import HEAD
from haremeval.model.document import Collection, Document, Entity, Origin
from haremeval.model.labels import parse_labels
from haremeval.text.positions import Span

_ROW = re.compile(r"(\d+)-\d+(\.\d+)?\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)")
_VALUE = re.compile(r"((?:\\.|[^\\|])*?)(?:\[(\d+)\])?(?:\||$)")
_FIRST_FEATURE = 4
_ESCAPED = {"t": "\t", "n": "\n", "r": "\r"}


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPED.get(found[1], found[1]), text)


def _features(text: str) -> list[tuple[str, str]]:
    """The layer and feature of each column that holds spans. A layer with no feature has one column."""
    headings = [line.strip().split("|") for line in re.findall(r"^#T_SP=(.*)", text, re.MULTILINE)]
    return [(layer.rpartition(".")[2], feature) for layer, *features in headings for feature in features or [""]]


def _read(content: Content) -> Parsed:
    features = _features(content.text)
    pieces: list[str] = []
    sentences: dict[str, Span] = {}
    tokens: list[Span] = []
    rows: list[tuple[Span, list[str], int]] = []
    size = reached = token_begin = 0
    for number, line in enumerate(content.text.split("\n"), 1):
        row = _ROW.fullmatch(line.rstrip("\r"))
        if not row:
            if line.strip() and not line.startswith("#"):
                raise InputError(f"expected a token's number, offsets and text: {excerpt(line)}", content.name, number)
            continue
        begin, word, cells = int(row[3]), _unescaped(row[5]), row[6].split("\t")
        if len(cells) < len(features) or (row[2] and not tokens):
            raise InputError(
                f"this row lacks some of the {len(features)} features in the heading", content.name, number
            )
        if row[2]:
            # A part of the token above. Its offsets count UTF-16 units.
            start = tokens[-1][0] + len(
                pieces[-1].encode("utf-16-le")[: 2 * (begin - token_begin)].decode("utf-16-le", "ignore")
            )
            span = start, min(start + len(word), size)
        else:
            gap = "" if not tokens else "\n" if row[1] not in sentences else " " * (begin > reached)
            span = size + len(gap), size + len(gap) + len(word)
            pieces += gap, word
            tokens.append(span)
            sentences[row[1]] = sentences.get(row[1], span)[0], span[1]
            size, reached, token_begin = span[1], int(row[4]), begin
        rows.append((span, cells, number))
    document = Document(None, "".join(pieces), paragraphs=list(sentences.values()), line=1, tokens=tokens)

    def read(column: int, name: str, _: ReadOptions) -> Collection:
        origin = Origin(content.name, "webanno", f"WebAnno TSV, labels from {name}", in_rows=True)
        return Collection(origin, [document._replace(entities=_entities(rows, column))])

    is_named = ("NamedEntity", "value") in features
    layers = []
    for column, (layer, feature) in enumerate(features):
        name = f"{layer}.{feature}" if feature else layer
        is_grammar = layer in ("POS", "Lemma", "MorphologicalFeatures", "Stem", "Chunk") or feature == "identifier"
        is_main = (layer, feature) == ("NamedEntity", "value")
        rank = Rank.USUAL if is_main else Rank.LAYER if is_named or is_grammar else Rank.UNKNOWN
        keys = name.lower(), feature.lower(), str(column + _FIRST_FEATURE)
        layers.append(Layer(name, keys, partial(read, column, name), rank))
    if all(layer.rank == Rank.LAYER for layer in layers):
        layers.append(Layer("no layer", (), partial(read, -1, "no layer")))
    return Parsed(content.name, layers, has_known_layers=True)


def _entities(rows: list[tuple[Span, list[str], int]], column: int) -> list[Entity]:
    """A number in brackets joins the rows of one entity. `*` is an entity with no value."""
    found: dict[object, Entity] = {}
    for (start, end), cells, line in rows:
        if column >= 0 and cells[column] not in ("_", ""):
            for place, (value, number) in enumerate(filter(any, _VALUE.findall(cells[column]))):
                labels = () if value == "*" else parse_labels(_unescaped(value))
                entity = found.setdefault(number or (line, place), Entity(start, end, labels, line))
                found[number or (line, place)] = entity._replace(
                    start=min(start, entity.start), end=max(end, entity.end)
                )
    return list(found.values())


DIALECTS = [
    Dialect(
        name="webanno",
        title="WebAnno TSV 3 (INCEpTION), a file or a folder",
        sample={
            "d1.tsv": "#FORMAT=WebAnno TSV 3.3\n"
            "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|value\n\n\n"
            "#Text=Ana Sousa vive em Évora .\n1-1\t0-3\tAna\tPER[1]\n1-2\t4-9\tSousa\tPER[1]\n1-3\t10-14\tvive\t_\n"
            "1-4\t15-17\tem\t_\n1-5\t18-23\tÉvora\tLOC\n1-6\t24-25\t.\t_\n"
        },
        recognises=lambda content: "#FORMAT=WebAnno TSV 3" in content.text[:HEAD],
        read=_read,
    )
]
