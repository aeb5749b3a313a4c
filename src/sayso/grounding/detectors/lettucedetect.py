"""LettuceDetect (Kovács and Recski, 2025), which marks the words at fault."""

from sayso.core.cache import Cache
from sayso.core.settings import Settings
from sayso.grounding.detectors.windowed import WindowedDetector
from sayso.models.pretrained import LettuceDetect

MODEL = "KRLabsOrg/lettucedect-base-modernbert-en-v1"  # The hub spells it so.


def load(settings: Settings, cache: Cache) -> WindowedDetector:
    name = settings.grounding.models.get("lettucedetect", MODEL)
    return WindowedDetector(LettuceDetect(name, settings.offline))
