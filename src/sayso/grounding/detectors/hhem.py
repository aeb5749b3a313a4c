"""Vectara's HHEM-2.1-Open."""

from sayso.core.cache import Cache
from sayso.core.settings import Settings
from sayso.grounding.detectors.windowed import WindowedDetector
from sayso.models.pretrained import Hhem

MODEL = "vectara/hallucination_evaluation_model"


def load(settings: Settings, cache: Cache) -> WindowedDetector:
    return WindowedDetector(Hhem(settings.grounding.models.get("hhem", MODEL), settings.offline))
