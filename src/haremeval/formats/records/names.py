"""What fields are usually called. A name ranks a field; it never hides what the field holds."""

import re
from collections.abc import Iterable

DOCUMENT_ID = (
    "doc_id",
    "docid",
    "document_id",
    "doc_key",
    "doc",
    "custom_id",
    "filename",
    "file_name",
    "file",
    "documento",
    "article",
)
ROW_ID = ("id", "_id", "uid", "guid", "sentence_id", "sent_id", "text_id", "example_id", "orig_id", "idx", "row")
TEXT = (
    "text",
    "doc_text",
    "full_text",
    "texto",
    "sentence",
    "frase",
    "raw_text",
    "source_text",
    "content",
    "data",
    "input",
)
TOKENS = ("tokens", "words", "tokenized_text", "token", "word", "sentences", "sentence", "text", "str_words")
METADATA = ("metadata", "meta")
ENTITIES = (
    *("entities", "ents", "entidades", "ner_tags", "spans", "mentions", "entity_mentions", "ner", "tags"),
    *("labels", "label", "annotations"),
)

LABEL = (
    *("labels", "label", "entity_group", "entity_type", "category", "categ", "categoria", "type", "tag"),
    *("class", "tipo", "label_", "entity_label", "ner", "ner_tag"),
)
WORDING = (
    *("text", "mention", "word", "span", "surface", "name", "texto", "entidade", "value", "entity_value"),
    *("entity_text", "entity_name", "quote", "token"),
)
WORD = ("word", "words", "token", "tokens", "palavra", "form", "orth", "text")

_ASIDE = re.compile(
    r"(?:^|_)(?:[ux]?pos|chunks?|heads?|mask|offsets?|mapping|lemmas?|langs|relations?|rels?|events|clusters|links|cats"
    r"|comments|warnings|sents|deps?|deprel|prompt|instructions?|system|messages|question|examples|(?:input|word|type|token)_ids)(?:_|$)"
)
_ANSWER = re.compile(r"(?:^|[_.])(?:responses?|respostas?|reply|completion|answer|generat\w+|result|llm)(?:_|$)")
_DESCRIPTION = re.compile(
    r"(?:time|date|_at|_by|file|path|_id|model|predictor|name|lang|language|version|status|reason|format)$"
)


def snake(key: str) -> str:
    """A field's own name, without those of the objects around it."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\s-]+", "_", key.rpartition(".")[2].strip()).lower()


def first_of(keys: Iterable[str], wanted: Iterable[str]) -> str | None:
    by_name = {snake(key): key for key in reversed(list(keys))}
    return next((by_name[name] for name in wanted if name in by_name), None)


def is_aside(key: str) -> bool:
    return bool(_ASIDE.search(snake(key)))


def is_answer(key: str) -> bool:
    """Whether it is what a language model's reply is usually called."""
    return bool(_ANSWER.search(snake(key))) and not describes(key)


def describes(key: str) -> bool:
    """Whether it tells of an answer, as `prediction_model` does, and holds none."""
    return bool(_DESCRIPTION.search(snake(key)))
