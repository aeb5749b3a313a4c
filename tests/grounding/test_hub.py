"""The hub's own client, over a cache that an interrupted download left."""

import pytest
from optional_dependencies import require

from sayso.core.errors import OfflineError
from sayso.models.hub import model_folder

require("huggingface_hub")


def test_half_a_download_is_not_taken_for_the_model(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    commit, files = "a" * 40, ("model.safetensors", "tokenizer.json", "*.txt")
    snapshot = tmp_path / "models--example--tides/snapshots" / commit
    snapshot.mkdir(parents=True)
    (snapshot / "model.safetensors").touch()
    with pytest.raises(OfflineError, match="not in the cache"):
        model_folder("example/tides", files, offline=True, revision=commit)
    (snapshot / "tokenizer.json").touch()
    assert model_folder("example/tides", files, offline=True, revision=commit) == snapshot
