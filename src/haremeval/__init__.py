"""A scorer for named-entity recognition: the Second HAREM evaluation in full, and the everyday measures.

>>> result = haremeval.score("gold.xml", "run.xml", scenario="five", alt="relaxed")  # doctest: +SKIP
>>> result.scores["classification"].f1  # doctest: +SKIP
"""

from haremeval.version import VERSION

__version__ = VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from haremeval.align.pairing import TokenCounts as TokenCounts
    from haremeval.align.placement import Coverage as Coverage
    from haremeval.api.campaign import Campaign as Campaign
    from haremeval.api.campaign import load_campaign as load_campaign
    from haremeval.api.comparing import compare as compare
    from haremeval.api.converting import Conversion as Conversion
    from haremeval.api.converting import convert as convert
    from haremeval.api.explaining import Decisions as Decisions
    from haremeval.api.explaining import Explained as Explained
    from haremeval.api.explaining import explain as explain
    from haremeval.api.inspecting import stats as stats
    from haremeval.api.inspecting import validate as validate
    from haremeval.api.reporting import report as report
    from haremeval.api.results import Result as Result
    from haremeval.api.results import Results as Results
    from haremeval.api.scoring import load as load
    from haremeval.api.scoring import score as score
    from haremeval.api.scoring import score_all as score_all
    from haremeval.engine.inputs import Input as Input
    from haremeval.engine.inspecting import Validation as Validation
    from haremeval.engine.options import Options as Options
    from haremeval.engine.pipeline import Run as Run
    from haremeval.engine.sets import TestSets as TestSets
    from haremeval.errors import HaremevalError as HaremevalError
    from haremeval.errors import HaremevalWarning as HaremevalWarning
    from haremeval.errors import InputError as InputError
    from haremeval.errors import UsageError as UsageError
    from haremeval.formats.records.objects import from_spans as from_spans
    from haremeval.measures.counts import Counts as Counts
    from haremeval.measures.counts import Score as Score
    from haremeval.measures.explanation import Explanation as Explanation
    from haremeval.measures.explanation import Mention as Mention
    from haremeval.model.document import Collection as Collection
    from haremeval.model.document import Document as Document
    from haremeval.model.document import Entity as Entity
    from haremeval.model.notices import Notice as Notice
    from haremeval.statistics.curve import Point as Point
    from haremeval.statistics.description import Description as Description
    from haremeval.statistics.errors import ErrorSummary as ErrorSummary
    from haremeval.statistics.results import Comparison as Comparison
    from haremeval.statistics.results import Group as Group
    from haremeval.statistics.results import Standing as Standing
    from haremeval.statistics.results import View as View
    from haremeval.statistics.seen import Leakage as Leakage

# Each name is imported on first use, so that a program pays only for what it calls.
_HOMES = {
    "align.pairing": "TokenCounts",
    "align.placement": "Coverage",
    "api.campaign": "Campaign load_campaign",
    "api.comparing": "compare",
    "api.converting": "Conversion convert",
    "api.explaining": "Decisions Explained explain",
    "api.inspecting": "stats validate",
    "api.reporting": "report",
    "api.results": "Result Results",
    "api.scoring": "load score score_all",
    "engine.inputs": "Input",
    "engine.inspecting": "Validation",
    "engine.options": "Options",
    "engine.pipeline": "Run",
    "engine.sets": "TestSets",
    "errors": "HaremevalError HaremevalWarning InputError UsageError",
    "formats.records.objects": "from_spans",
    "measures.counts": "Counts Score",
    "measures.explanation": "Explanation Mention",
    "model.document": "Collection Document Entity",
    "model.notices": "Notice",
    "statistics.curve": "Point",
    "statistics.errors": "ErrorSummary",
    "statistics.description": "Description",
    "statistics.results": "Comparison Group Standing View",
    "statistics.seen": "Leakage",
}

if not TYPE_CHECKING:
    __all__ = sorted(["__version__", *" ".join(_HOMES.values()).split()])

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(f"haremeval.{module}"), name))
        raise AttributeError(f"module 'haremeval' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
