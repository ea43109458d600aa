"""A scorer for named-entity recognition: the Second HAREM evaluation in full, and the everyday measures.

>>> result = haremeval.score("gold.xml", "run.xml", scenario="five", alt="relaxed")  # doctest: +SKIP
>>> result.scores["classification"].f1  # doctest: +SKIP
"""

from haremeval.version import VERSION as __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from haremeval.api.campaign import Campaign, load_campaign
    from haremeval.api.comparing import compare
    from haremeval.api.converting import Conversion, convert
    from haremeval.api.inspecting import Validation, stats, validate
    from haremeval.api.options import Options
    from haremeval.api.reporting import report
    from haremeval.api.results import Results
    from haremeval.api.scorer import Run
    from haremeval.api.scoring import Explained, explain, load, score, score_all
    from haremeval.errors import HaremevalError, HaremevalWarning, InputError, UsageError
    from haremeval.formats.objects import from_spans
    from haremeval.measures.counts import Counts, Score
    from haremeval.model.document import Collection
    from haremeval.statistics.results import Comparison, Result

# Each name is imported on first use, so that a program pays only for what it calls.
_HOMES = {
    "api.campaign": "Campaign load_campaign",
    "api.comparing": "compare",
    "api.converting": "Conversion convert",
    "api.inspecting": "Validation stats validate",
    "api.options": "Options",
    "api.reporting": "report",
    "api.results": "Results",
    "api.scorer": "Run",
    "api.scoring": "Explained explain load score score_all",
    "errors": "HaremevalError HaremevalWarning InputError UsageError",
    "formats.objects": "from_spans",
    "measures.counts": "Counts Score",
    "model.document": "Collection",
    "statistics.results": "Comparison Result",
}

__all__ = [
    "Campaign",
    "Collection",
    "Comparison",
    "Conversion",
    "Counts",
    "Explained",
    "HaremevalError",
    "HaremevalWarning",
    "InputError",
    "Options",
    "Result",
    "Results",
    "Run",
    "Score",
    "UsageError",
    "Validation",
    "__version__",
    "compare",
    "convert",
    "explain",
    "from_spans",
    "load",
    "load_campaign",
    "report",
    "score",
    "score_all",
    "stats",
    "validate",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(f"haremeval.{module}"), name))
        raise AttributeError(f"module 'haremeval' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
