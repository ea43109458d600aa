"""Aligning a run whose documents are known to pair with the gold's."""

from haremeval.align.gold import text_with_marks
from haremeval.align.placement import Alignment, Coverage, Marks
from haremeval.errors import excerpt
from haremeval.formats.mentions import attach_text
from haremeval.model.document import UNPLACED, Document
from haremeval.text.positions import Text
from haremeval.text.textmap import TextMap

TEXT_CHANGED = "a document's text differs from the gold's"


def align_pairs(alignment: Alignment, pairs: dict[int, Document], *, only_run_documents: bool) -> None:
    """`pairs` gives the run's document for the index of a gold one."""
    gold = alignment.gold
    run_size = run_lost = gold_lost = lost_words = words = 0
    unchanged, worst = [], (0, 0)
    for index, document in pairs.items():
        text, textmap = _align_document(alignment, index, document)
        run_size += len(text.ink)
        if textmap and not textmap.same_letters:
            _note_change(alignment, textmap, document)
            run_lost += len(text.letters) - textmap.aligned_letters
            gold_lost += len(textmap.target.letters) - textmap.aligned_letters
            lost_words += textmap.lost_words
            words += len(text.words)
            worst = max(worst, (textmap.lost_words, document.line))
        else:
            unchanged.append(gold.documents[index].text)
    # Words are counted in the unchanged documents only if the changed ones leave the matter open.
    if 2 * lost_words > words:
        words += sum(len(text.words) for text in unchanged)
        if 2 * lost_words > words:
            raise alignment.refuse(f"only {1 - lost_words / words:.0%} of its words align", worst[1])
    lacking = [index for index in range(len(gold.documents)) if index not in pairs]
    gold_lost += sum(len(gold.documents[index].text.ink) for index in lacking)
    shares = 1 - run_lost / (run_size or 1), 1 - gold_lost / (gold.ink_starts[-1] or 1)
    alignment.coverage = Coverage(len(gold.documents), len(pairs), *shares)
    if only_run_documents:
        kept = sorted(pairs)
        alignment.keep_only(gold.part([gold.documents[index].document for index in kept]), kept)
        return
    for index in lacking:
        problem = "a gold document is missing, and its entities count as missed (see --only-run-documents)"
        alignment.note(problem, 0, str(gold.documents[index].document.id))


def _align_document(alignment: Alignment, index: int, document: Document) -> tuple[Text, TextMap | None]:
    gold = alignment.gold.documents[index]
    if not document.has_text and gold.document.has_text:
        document = attach_text(document, gold.document.text, alignment.run.name, alignment.notices)
    entities = document.all_entities()
    text = text_with_marks(document, entities)
    textmap = None if text.ink == gold.text.ink else TextMap(text, gold.text)
    at = text.ink_at
    spans = [(at[entity[0]], at[entity[1]]) for entity in entities]
    for number, own in enumerate(spans if textmap or UNPLACED in at else ()):
        if own[0] == UNPLACED:
            spans[number] = alignment.set_adrift(object(), 0, document, entities[number])
        elif textmap:
            span, aligned = textmap.carry(own)
            spans[number] = (
                span if aligned else alignment.set_adrift((index, own), span[0], document, entities[number])
            )
    alignment.marks[index] = Marks(spans, entities)
    return text, textmap


def _note_change(alignment: Alignment, textmap: TextMap, document: Document) -> None:
    ours, theirs = textmap.source, textmap.target
    if 2 * textmap.lost_words > len(ours.words):
        alignment.note(
            "under half of a document's words align; is its ID right?", document.line, str(document.id)
        )
    elif len(ours.letters) < 0.9 * len(theirs.letters):
        problem = (
            "a document is cut short, and the rest counts as missed (a split by sentence must have no IDs)"
        )
        alignment.note(problem, document.line, str(document.id))
    same = next((at for at, (a, b) in enumerate(zip(ours.words, theirs.words)) if a != b), None)
    at = max((min(len(ours.words), len(theirs.words)) if same is None else same) - 1, 0)
    run_words, gold_words = (excerpt(" ".join(text.words[at : at + 4])) for text in (ours, theirs))
    alignment.note(TEXT_CHANGED, document.line, f"{document.id}, with {run_words} for {gold_words}")
