"""The exports of annotation tools."""

from typing import Any

from haremeval.errors import InputError, excerpt
from haremeval.formats.dialect import Dialect, Parsed
from haremeval.formats.records.layout import parse_table
from haremeval.formats.records.table import Habits, Table, Unscored
from haremeval.model.document import Counting

_VERDICTS = {"accept", "reject", "ignore"}


def _is_prodigy(table: Table) -> bool:
    verdicts = table.sample("answer")
    return (
        table.has("text") and bool(verdicts) and all(isinstance(each, str) and each in _VERDICTS for each in verdicts)
    )


def _read_prodigy(table: Table) -> Parsed:
    """Only an accepted task says what its text holds. A text that was seen twice must be told of once."""
    spans = [
        own or [] if answer == "accept" else Unscored() for own, answer in zip(table.get("spans"), table.get("answer"))
    ]
    kept: dict[str, int] = {}
    for row, (text, own) in enumerate(zip(map(str, table.get("text")), spans)):
        earlier = spans[kept.setdefault(text, row)]
        if table.get("_is_binary")[row] and not isinstance(own, Unscored):
            problem = "this task is a yes or no on one suggestion, not all that its text holds; merge such tasks first"
            spans[row] = InputError(problem, table.name, table.lines[row])
        if isinstance(earlier, Unscored):
            kept[text] = row
        elif kept[text] != row and not isinstance(own, Unscored) and _places(own) != _places(earlier):
            problem = f"this text was accepted with other spans on line {table.lines[kept[text]]}; keep one task"
            spans[kept[text]] = InputError(problem, table.name, table.lines[row])
    table = table.with_columns({"spans": spans}, without=["answer"]).only(sorted(kept.values()))
    return parse_table(
        table,
        Habits("prodigy", Counting(is_sure=True, also=("utf16",)), aside=("tokens", "relations", "accept", "options")),
    )


def _places(spans: Any) -> list[str]:
    is_sound = isinstance(spans, list) and all(isinstance(span, dict) for span in spans)
    return sorted(str([span.get(key) for key in ("start", "end", "label")]) for span in spans) if is_sound else []


def _is_doccano(table: Table) -> bool:
    has_offsets = any(isinstance(item, dict) and "start_offset" in item for item in table.items("entities"))
    return table.has("Comments", "text") or (table.has("id", "relations") and has_offsets)


def _read_doccano(table: Table) -> Parsed:
    """Its browser counts UTF-16 units, but an export keeps whatever numbers were imported."""
    counting = Counting("utf16", is_sure=True, also=("characters", "crlf-as-one"))
    return parse_table(table, Habits("doccano", counting, aside=("Comments", "relations")))


_TASK_KEYS = ("annotations", "completions", "predictions")


def _is_label_studio(table: Table) -> bool:
    has_results = any(isinstance(item, dict) and "result" in item for key in _TASK_KEYS for item in table.items(key))
    return has_results and any(isinstance(data, dict) for data in table.sample("data"))


def _regions(annotation: dict[str, Any]) -> list[dict[str, Any]]:
    """Choices, relations and the like are results too."""
    found = [item for item in annotation.get("result") or () if item.get("type") in ("labels", "hypertextlabels")]
    regions = [
        {**{key: item["value"].get(key) for key in ("start", "end", "text", "labels")}, "score": item.get("score")}
        for item in found
    ]
    return sorted(
        regions, key=lambda region: (str(region["start"]).zfill(9), str(region["end"]), str(region["labels"]))
    )


def _author(annotation: dict[str, Any]) -> str:
    author = annotation.get("completed_by", annotation.get("model_version"))
    return str(author.get("id") if isinstance(author, dict) else author)


def _label_studio_columns(table: Table, key: str) -> dict[str, list[Any]]:
    """The one annotation of each task; and, where there are several authors, those of each."""

    def finished(items: Any) -> list[tuple[str, bool, Any]]:
        own = [
            each
            for each in items
            if isinstance(each, dict) and not each.get("was_cancelled") and not each.get("skipped")
        ]
        return [(_author(each), bool(each.get("ground_truth")), _regions(each)) for each in own]

    tasks = [each or [] for each in table.mapped(key, finished)]

    def agreed(task: list[tuple[str, bool, Any]], line: int) -> Any:
        task = [each for each in task if each[1]] or task
        if all(regions == task[0][2] for _, _, regions in task):
            return task[0][2] if task else Unscored()
        choices = " or ".join(dict.fromkeys(f"{key}.{author}" for author, _, _ in task))
        return InputError(
            f"this task has {key} that differ; choose with --gold-column or --run-column {choices}", table.name, line
        )

    if not any(tasks):
        return {}
    authors = dict.fromkeys(author for task in tasks for author, _, _ in task)
    own = {f"{key}.{author}": [[each for each in task if each[0] == author] for task in tasks] for author in authors}
    return {name: list(map(agreed, each, table.lines)) for name, each in {key: tasks, **own}.items()}


def _read_label_studio(table: Table) -> Parsed:
    columns = {name: values for key in _TASK_KEYS for name, values in _label_studio_columns(table, key).items()}
    data = [each if isinstance(each, dict) else {} for each in table.get("data")]
    quoted = [
        (own, region["text"])
        for values in columns.values()
        for own, regions in zip(data, values)
        if isinstance(regions, list)
        for region in regions[:1]
    ]
    keys = [key for key in data[0] if all(isinstance(own.get(key), str) for own in data)]
    # The text's key is the project's own: it is the field that holds what the regions quote.
    key = max(
        keys,
        key=lambda k: (sum(str(text) in own[k] for own, text in quoted), k == "text", len(data[0][k])),
        default=None,
    )
    if key is None:
        raise InputError(f"no text is under 'data': {excerpt(data[0])}", table.name, table.lines[0])
    # A task's own number changes from one project to the next, so an ID is looked for in its data first.
    rest = {name: [own.get(name) for own in data] for name in data[0] if name != key and name not in columns}
    whole = {"id": table.get("id"), **rest, "text": [own[key] for own in data], **columns}
    layers = tuple(name for name in columns if "." in name)
    habits = Habits("label-studio", Counting(is_sure=True, also=("utf16",)), layers=layers)
    return parse_table(table._replace(columns=whole), habits)


DIALECTS = [
    Dialect(
        name="prodigy",
        title="Prodigy; in a gold, tasks that were not accepted are left unscored",
        sample={
            "run.jsonl": '{"text": "Ana Sousa vive em Évora .", "answer": "accept", "spans": ['
            '{"start": 0, "end": 9, "label": "PER"}, {"start": 18, "end": 23, "label": "LOC"}]}\n'
        },
        recognises=_is_prodigy,
        read=_read_prodigy,
    ),
    Dialect(
        name="doccano",
        title="doccano",
        sample={
            "all.jsonl": '{"id": 7, "text": "Ana Sousa vive em Évora .", '
            '"label": [[0, 9, "PER"], [18, 23, "LOC"]], "Comments": []}\n'
        },
        recognises=_is_doccano,
        read=_read_doccano,
        in_parts=True,
    ),
    Dialect(
        name="label-studio",
        title="Label Studio: `annotations` as a gold (one author's: `--gold-column annotations.ID`), "
        "and `predictions` as a run",
        sample={
            "export.json": '[{"id": 7, "data": {"text": "Ana Sousa vive em Évora ."}, '
            '"annotations": [{"completed_by": 1, "result": [\n'
            '{"type": "labels", "value": {"start": 0, "end": 9, "text": "Ana Sousa", "labels": ["PER"]}},\n'
            '{"type": "labels", "value": {"start": 18, "end": 23, "text": "Évora", "labels": ["LOC"]}}]}]}]\n'
        },
        recognises=_is_label_studio,
        read=_read_label_studio,
    ),
]
