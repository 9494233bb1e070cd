"""From a Wizard-of-Oz study to a learned dialogue policy.

Names load on first use, so that importing this package, or asking for --help, stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from woz_core.acts import Act as Act
    from woz_core.errors import WozlabError as WozlabError
    from wozlab.api.agent import Agent as Agent
    from wozlab.api.agent import Reply as Reply
    from wozlab.api.analysis import stats as stats
    from wozlab.api.comparing import compare as compare
    from wozlab.api.corpora import dialogues as dialogues
    from wozlab.api.corpora import export as export
    from wozlab.api.corpora import import_corpus as import_corpus
    from wozlab.api.demonstration import demo as demo
    from wozlab.api.environments import make_env as make_env
    from wozlab.api.explaining import explain as explain
    from wozlab.api.fitting import assess as assess
    from wozlab.api.fitting import fit as fit
    from wozlab.api.learning import learn as learn
    from wozlab.api.policies import evaluate as evaluate
    from wozlab.api.policies import simulate as simulate
    from wozlab.api.reporting import report as report
    from wozlab.api.safekeeping import backup as backup
    from wozlab.api.safekeeping import revoke as revoke
    from wozlab.api.safekeeping import withdraw as withdraw
    from wozlab.api.serving import serve as serve
    from wozlab.api.studies import check as check
    from wozlab.api.studies import init as init
    from wozlab.api.tracking import track as track

_HOMES = {
    "woz_core.acts": ("Act",),
    "woz_core.errors": ("WozlabError",),
    "wozlab.api.agent": ("Agent", "Reply"),
    "wozlab.api.analysis": ("stats",),
    "wozlab.api.comparing": ("compare",),
    "wozlab.api.corpora": ("dialogues", "export", "import_corpus"),
    "wozlab.api.demonstration": ("demo",),
    "wozlab.api.environments": ("make_env",),
    "wozlab.api.explaining": ("explain",),
    "wozlab.api.fitting": ("assess", "fit"),
    "wozlab.api.learning": ("learn",),
    "wozlab.api.policies": ("evaluate", "simulate"),
    "wozlab.api.reporting": ("report",),
    "wozlab.api.safekeeping": ("backup", "revoke", "withdraw"),
    "wozlab.api.serving": ("serve",),
    "wozlab.api.studies": ("check", "init"),
    "wozlab.api.tracking": ("track",),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'wozlab' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return __all__
