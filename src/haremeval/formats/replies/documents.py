"""Replies with inline marks as documents, and the account of those that failed."""

import re
from collections.abc import Sequence

from haremeval.errors import InputError
from haremeval.formats.options import ReadOptions
from haremeval.formats.replies.inline import STYLES, label_test, read_marks, style_of, text_of
from haremeval.formats.replies.literals import Unreadable
from haremeval.model.document import UNPLACED, Collection, Document, Entity, Origin
from haremeval.model.notices import Notice
from haremeval.model.tagset import fold
from haremeval.text.positions import Text
from haremeval.text.textmap import TextMap, is_other_text

SAMPLE = 300


def failure(why: object, file: str, line: int) -> Notice:
    return Notice("a reply failed, and counts as no entities", file, line, str(why), kind="note")


def with_failures(origin: Origin, failures: Sequence[Notice], replies: int, options: ReadOptions) -> Origin:
    """A gold may have none, and a run may not have mostly those."""
    if failures and options.role == "gold":
        raise InputError(f"this cannot be read: {failures[0].detail}", origin.name, failures[0].line)
    if 2 * len(failures) > replies:
        problem = f"{len(failures):,} of its {replies:,} replies cannot be read; of the first, {failures[0].detail}"
        raise InputError(problem, origin.name, failures[0].line)
    return origin._replace(failures=failures)


def _is_no_copy(text: str, original: str, entities: Sequence[Entity]) -> bool:
    """A reply with no mark says that there is no entity only if it repeats the text, and little else."""
    ours, theirs = Text(text), Text(original)
    if entities:
        return is_other_text(ours, theirs)
    aligned = TextMap(ours, theirs).aligned_letters
    return 4 * aligned < 3 * len(theirs.letters) or 2 * aligned < len(ours.letters)


def _are_lists(read: Sequence[Document]) -> bool:
    """Whether the replies hold their entities and no other word, and so are no copies of the text."""

    def is_list(document: Document) -> bool:
        edges = [0, *(edge for entity in document.entities for edge in entity[:2]), len(document.text)]
        return not any(re.search(r"[^\W\d]", document.text[start:end]) for start, end in zip(edges[::2], edges[1::2]))

    marked = [document for document in read if document.entities]
    return any(document.entities[1:] for document in marked) and all(map(is_list, marked))


def marked_documents(
    origin: Origin, documents: Sequence[Document], replies: Sequence[str | Unreadable], options: ReadOptions
) -> Collection:
    """Each document with its reply's text and entities. One whose reply fails keeps its own text, if any."""
    is_label = label_test(set(map(fold, options.gold_labels)))
    written = [reply for reply in replies if isinstance(reply, str)]
    marked = style_of(written[:: len(written) // SAMPLE + 1], is_label) or style_of(written, is_label)
    style = marked[0] if marked else next(iter(STYLES))
    upper = {label for label in options.gold_labels if label.isupper()}
    read, failures = [], []
    for document, reply in zip(documents, replies):
        try:
            if isinstance(reply, Unreadable):
                raise reply
            text, entities = read_marks(text_of(reply), style, is_label, document.line)
            if not entities and (
                named := next((w for w in re.findall(r"\w{2,}", text) if w in upper and w not in document.text), None)
            ):
                raise Unreadable(f"it names the label {named} in a form that is not read")
            if not text.strip():
                raise Unreadable("it is empty")
            if document.has_text and text != document.text and _is_no_copy(text, document.text, entities):
                raise Unreadable("it is neither JSON nor the text with marks")
            read.append(document._replace(text=text, entities=entities, has_text=True, tokens=()))
        except Unreadable as why:
            failures.append(failure(why, origin.name, document.line))
            read.append(document._replace(has_text=True))
    origin = with_failures(origin, failures, len(replies), options)
    if _are_lists(read):
        listed = (
            [e._replace(start=UNPLACED, end=UNPLACED, mention=own.wording(e)) for e in own.entities] for own in read
        )
        return Collection(
            origin.stating(f"listed as {style}"), [d._replace(entities=own) for d, own in zip(documents, listed)]
        )
    return Collection(origin.stating(f"marked as {style}")._replace(of_replies=True), read)
