"""What `validate` found."""

from haremeval.align.placement import Coverage
from haremeval.errors import located, place
from haremeval.model.notices import Notice
from haremeval.render.escapes import for_terminal
from haremeval.render.score_data import json_object
from haremeval.render.score_tables import coverage_text


def render(
    file: str, errors: list[Notice], warnings: list[Notice], coverage: Coverage | None, layout: str, format: str
) -> str:
    found = [("error", notice) for notice in errors] + [("warning", notice) for notice in warnings]
    if format == "json":
        problems = [
            {
                "severity": kind,
                "file": located(n.file, n.line)[0],
                "line": located(n.file, n.line)[1] or None,
                "message": n.message,
            }
            for kind, n in found
        ]
        return json_object(
            {"valid": not errors, "problems": problems, "coverage": coverage and coverage._asdict(), "layout": layout}
        )
    lines = [f"{place(notice.file, notice.line)}: {kind}: {notice.message}" for kind, notice in found]
    lines += [f"{file}: {layout}"] * bool(layout)
    lines += [coverage_text(coverage)] if coverage else []
    counts = [
        f"{len(each):,} {kind}{'s' * (len(each) != 1)}" for kind, each in (("error", errors), ("warning", warnings))
    ]
    lines.append(f"{file}: {', '.join(counts)}; it {'cannot' if errors else 'can'} be scored.")
    return "".join(f"{for_terminal(line)}\n" for line in lines)
