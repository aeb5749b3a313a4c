"""MiniCheck (Tang, Laban and Durrett, 2024)."""

from sayso.core.cache import Cache
from sayso.core.settings import Settings
from sayso.grounding.detectors.windowed import WindowedDetector
from sayso.models.pretrained import MiniCheck

MODEL = "lytang/MiniCheck-Flan-T5-Large"


def load(settings: Settings, cache: Cache) -> WindowedDetector:
    name = settings.grounding.models.get("minicheck", MODEL)
    return WindowedDetector(MiniCheck(name, settings.offline))
