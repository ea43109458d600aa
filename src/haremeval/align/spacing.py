"""Offsets into a sentence as it was written, against a gold that has only its tokens.

Joining tokens puts spaces where the sentence had none, as before a comma, so such offsets fall short.
"""

from haremeval.errors import InputError, excerpt
from haremeval.formats.conventions import unmarked
from haremeval.model.document import UNPLACED, Collection, Document, Entity
from haremeval.text.words import is_whole_words, kinds, loose_wording


def _added_spaces(text: str) -> list[int]:
    """Those that the sentence may not have had: beside punctuation, a clitic, or a script without spaces."""
    own = kinds(text)
    return [at for at in range(1, len(text) - 1) if own[at] == " " and {own[at - 1], own[at + 1]} & {"p", "c"}]


def _found_later(entity: Entity, text: str, spaces: list[int]) -> Entity | None:
    """The nearest place that the added spaces could have moved it to."""
    wording = loose_wording(unmarked(entity.mention or ""))
    for shift in range(len(spaces) + 1):
        start = entity.start + shift
        if shift and spaces[shift - 1] >= start:
            break
        for growth in range(len(spaces) - shift + 1):
            end = entity.end + shift + growth
            if growth and spaces[shift + growth - 1] >= end:
                break
            found = text[start:end]
            if (
                loose_wording(found) == wording and found == found.strip()
                if wording
                else is_whole_words(text, start, end)
            ):
                return entity._replace(start=start, end=end)
    return None


def on_joined_tokens(run: Collection, gold: str) -> Collection:
    """An entity with its wording is moved to that. One without cannot be, and is refused."""

    def mended(document: Document) -> Document:
        text, spaces, entities = document.text, None, []
        for entity in document.entities:
            is_sound = text[entity.start : entity.end] == entity.mention or (
                not entity.mention and is_whole_words(text, *entity[:2])
            )
            if is_sound or entity.start == UNPLACED or entity.gaps:
                entities.append(entity)
                continue
            spaces = _added_spaces(text) if spaces is None else spaces
            moved = _found_later(entity, text, spaces)
            if (
                moved
                and not entity.mention
                and (text[entity.start : entity.start + 1].isspace() or moved.start > entity.start)
            ):
                found = f"the offsets {entity.start}, {entity.end} hold {excerpt(text[entity.start : entity.end])}"
                advice = "give each record its own text, or pass --offsets characters"
                raise InputError(
                    f"{found} in the tokens of {gold}, and may count a text that is spaced otherwise; {advice}",
                    run.name,
                    entity.line,
                )
            entities.append(moved if moved and entity.mention else entity)
        return document._replace(entities=entities)

    return run.changed(documents=[mended(each) if each.tokens and each.has_text else each for each in run.documents])
