"""What libraries and corpora write, where their fields alone would leave the reading open."""

from itertools import chain
from operator import methodcaller
from typing import Any

from haremeval.formats.dialect import Dialect, Parsed
from haremeval.formats.records.layout import parse_table
from haremeval.formats.records.table import Habits, Table, table_of
from haremeval.model.document import Counting

_INCLUSIVE_TOKENS = Counting("tokens", inclusive=True, is_sure=True)
_WIKIANN_TAGS = ("O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC")
_TOKENS = '["Ana", "Sousa", "vive", "em", "Évora", "."]'


def _has_keys(table: Table, key: str, *inner: str) -> bool:
    items = table.items(key)
    return bool(items) and all(isinstance(item, dict) and all(name in item for name in inner) for item in items)


def _read_spacy(table: Table) -> Parsed:
    """`ents` if any record has that, or else the span groups."""
    aside = ("tokens", "sents", "cats", "_", "underscore_token", "underscore_span", *["spans"] * table.has("ents"))
    groups = dict.fromkeys(name for each in table.get("spans") if isinstance(each, dict) for name in each)
    columns = {f"spans.{name}": table.mapped("spans", methodcaller("get", name)) for name in groups}
    if not groups and not table.has("ents"):
        columns["ents"] = list(table.get("ents"))
    habits = Habits("spacy", Counting(is_sure=True), aside=aside, only_failures_lack=False)
    return parse_table(table.with_columns(columns, without=["tokens", "sents", *["spans"] * bool(groups)]), habits)


def _read_spacy_training(table: Table) -> Parsed:
    """Each paragraph is a document. spaCy reads the tags where it has both those and `entities`."""

    def record(paragraph: dict[str, Any]) -> dict[str, Any]:
        sentences = [sentence["tokens"] for sentence in paragraph["sentences"]]
        tokens = list(chain.from_iterable(sentences))
        if tokens and not any("ner" in token for token in tokens):
            return {"text": paragraph.get("raw"), "entities": paragraph.get("entities", [])}
        words, tags = ([token.get(key, "O") for token in tokens] for key in ("orth", "ner"))
        return {"text": paragraph.get("raw"), "tokens": words, "ner": tags}

    documents = table.mapped("paragraphs", lambda paragraphs: list(map(record, paragraphs)))
    lines = [line for line, each in zip(table.lines, documents) for _ in each or ()]
    return parse_table(table_of(table.name, [row for each in documents for row in each or ()], lines), Habits("spacy2"))


def _is_dygie(table: Table) -> bool:
    spans = [
        span
        for key in ("ner", "predicted_ner")
        for sentence in table.items(key)
        if isinstance(sentence, list)
        for span in sentence
    ]
    return (
        table.has("sentences")
        and any(map(table.has, ("ner", "predicted_ner")))
        and all(isinstance(span, list) for span in spans)
    )


def _read_dygie(table: Table) -> Parsed:
    """Its lists are by sentence, but its indices run through the document."""

    def is_by_sentence(key: str) -> bool:
        return key != "sentences" and all(
            isinstance(each, list) and all(isinstance(span, list) for span in each) for each in table.items(key)
        )

    keys = [key for key in table.columns if table.items(key) and is_by_sentence(key)]
    flat = {key: table.mapped(key, lambda sentences: list(chain.from_iterable(sentences))) for key in keys}
    aside = tuple(prefix + key for key in ("relations", "clusters", "events") for prefix in ("", "predicted_"))
    return parse_table(table.with_columns(flat), Habits("dygie", _INCLUSIVE_TOKENS, aside=aside))


def _is_spert(table: Table) -> bool:
    is_exclusive = not any(
        isinstance(item, dict) and item.get("start") == item.get("end") for item in table.items("entities")
    )
    return (
        table.has("tokens", "relations")
        and not table.has("text")
        and _has_keys(table, "entities", "type", "start", "end")
        and is_exclusive
    )


def _read_wikiann(table: Table) -> Parsed:
    table = table._replace(
        tag_names={**dict.fromkeys(table.columns, _WIKIANN_TAGS), **{k: v for k, v in table.tag_names.items() if v}}
    )
    repeats = all(isinstance(item, str) for item in table.items("spans"))
    return parse_table(table.with_columns({}, without=["spans"] * repeats), Habits("wikiann-rows", aside=("langs",)))


def _is_cluener(table: Table) -> bool:
    groups = [group for value in table.sample("label") if isinstance(value, dict) for group in value.values()]
    return bool(groups) and all(
        isinstance(group, dict) and all(isinstance(each, list) for each in group.values()) for group in groups
    )


DIALECTS: list[Dialect[Table]] = [
    Dialect(
        name="spacy",
        title="spaCy's `Doc.to_json`: `ents`, or else its one span group",
        sample={
            "run.jsonl": '{"text": "Ana Sousa vive em Évora .", "tokens": [{"id": 0, "start": 0, "end": 3}], "ents": ['
            '{"start": 0, "end": 9, "label": "PER"}, {"start": 18, "end": 23, "label": "LOC"}]}\n'
        },
        recognises=lambda table: (
            table.has("text") and not table.has("answer") and _has_keys(table, "tokens", "id", "start", "end")
        ),
        read=_read_spacy,
        in_parts=True,
    ),
    Dialect(
        name="spacy2",
        title="spaCy 2's training JSON",
        sample={
            "run.json": '[{"id": 0, "paragraphs": [{"sentences": [{"tokens": [{"orth": "Ana", "ner": "B-PER"},\n'
            '{"orth": "Sousa", "ner": "L-PER"}, {"orth": "vive", "ner": "O"}, {"orth": "em", "ner": "O"},\n'
            '{"orth": "Évora", "ner": "U-LOC"}, {"orth": ".", "ner": "O"}]}]}]}]\n'
        },
        recognises=lambda table: _has_keys(table, "paragraphs", "sentences"),
        read=_read_spacy_training,
    ),
    Dialect(
        name="gliner",
        title="GLiNER's training data",
        sample={"run.json": f'[{{"tokenized_text": {_TOKENS}, "ner": [[0, 1, "PER"], [4, 4, "LOC"]]}}]\n'},
        recognises=lambda table: table.has("tokenized_text", "ner"),
        read=lambda table: parse_table(table, Habits("gliner", _INCLUSIVE_TOKENS)),
        in_parts=True,
    ),
    Dialect(
        name="dygie",
        title="DyGIE++ and SciERC",
        sample={
            "run.json": f'{{"doc_key": "d1", "sentences": [{_TOKENS}], "ner": [[[0, 1, "PER"], [4, 4, "LOC"]]]}}\n'
        },
        recognises=_is_dygie,
        read=_read_dygie,
        in_parts=True,
    ),
    Dialect(
        name="spert",
        title="SpERT",
        sample={
            "run.json": f'[{{"tokens": {_TOKENS}, "relations": [], "entities": [\n'
            '{"type": "PER", "start": 0, "end": 2}, {"type": "LOC", "start": 4, "end": 5}]}]\n'
        },
        recognises=_is_spert,
        read=lambda table: parse_table(table, Habits("spert", Counting("tokens", is_sure=True), aside=("relations",))),
        in_parts=True,
    ),
    Dialect(
        name="wikiann-rows",
        title="WikiANN's rows, whose numbered tags need no names",
        sample={
            "run.jsonl": f'{{"tokens": {_TOKENS}, "ner_tags": [1, 2, 0, 0, 5, 0], '
            f'"langs": ["pt"], "spans": ["PER: Ana Sousa"]}}\n'
        },
        recognises=lambda table: table.has("tokens", "ner_tags", "langs", "spans"),
        read=_read_wikiann,
        in_parts=True,
    ),
    Dialect(
        name="flair",
        title="Flair's `Sentence.to_dict`",
        sample={
            "run.jsonl": '{"text": "Ana Sousa vive em Évora .", "labels": [], "entities": ['
            '{"start_pos": 0, "end_pos": 9, "labels": [{"value": "PER", "confidence": 0.9}]}, '
            '{"start_pos": 18, "end_pos": 23, "labels": [{"value": "LOC", "confidence": 0.9}]}]}\n'
        },
        recognises=lambda table: (
            table.has("labels")
            and any(isinstance(each, dict) and "start_pos" in each for each in table.items("entities"))
        ),
        read=lambda table: parse_table(table, Habits("flair", aside=("labels", "relations"))),
    ),
    Dialect(
        name="cluener",
        title="CLUENER",
        sample={
            "run.json": '{"text": "Ana Sousa vive em Évora .", '
            '"label": {"PER": {"Ana Sousa": [[0, 8]]}, "LOC": {"Évora": [[18, 22]]}}}\n'
        },
        recognises=_is_cluener,
        read=lambda table: parse_table(table, Habits("cluener", Counting(inclusive=True))),
        in_parts=True,
    ),
]
