"""What `stats` found."""

from haremeval.render.score_data import json_object
from haremeval.render.tables import Table, amount, draw, to_csv
from haremeval.statistics.description import Description

_WORDING = {
    "vague": "vague entities",
    "bare": "bare entities",
    "alt": "ALT",
    "alt_readings": "ALT readings",
    "omitted": "omitted stretches",
    "omitted_entities": "entities in them",
}


def render(description: Description, format: str, *, colour: bool) -> str:
    if format == "json":
        fields = description._asdict()
        return json_object(
            {**{name: fields.pop(name) for name in ("file", "format", "tagset")}, **fields.pop("counts"), **fields}
        )
    groups = {"counts": description.counts, "labels": description.labels, **description.tracks}
    if format == "csv":
        return to_csv(
            [["group", "name", "count"], *([group, *row] for group in groups for row in groups[group].items())]
        )
    counts = [[_WORDING.get(name, name), amount(count)] for name, count in groups.pop("counts").items()]
    tables = [
        Table(
            f"{description.file}: {description.format}, tagset {description.tagset}",
            ["", "count"],
            counts,
            notes=[description.layout],
        )
    ]
    for group, found in groups.items():
        tables.append(
            Table(group.capitalize(), ["", "count"], [[name, amount(count)] for name, count in found.items()])
        )
    return draw(tables, format, colour=colour)
