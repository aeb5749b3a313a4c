"""Published fact-checking models, run through transformers and never through remote code."""

import json
import threading
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import torch
import transformers

from sayso.core.errors import SaysoError, UnavailableError
from sayso.models.hub import first_line, model_folder

Prediction = tuple[float, tuple[int, int] | None]
"""The probability that the claim is supported, and its faulty span if the model marks one."""

_SETUP = ("config.json", "*.json", "*.model", "*.txt")


class Pretrained(ABC):
    """A model from a hub name or a folder. Thread-safe."""

    def __init__(self, name: str, offline: bool) -> None:
        self._name = name
        self._offline = offline
        self._lock = threading.Lock()  # A tokenizer of transformers changes itself when called.
        try:
            self._tokenizer, model = self._load(self._with_weights(name))
        except SaysoError:
            raise
        except Exception as error:  # transformers has no root for its errors.
            raise UnavailableError(f"cannot load the model {name}: {first_line(error)}") from error
        self._model = model.eval()

    def predict(self, passage: str, claim: str, question: str = "") -> Prediction:
        with self._lock, torch.inference_mode():
            return self._predict(passage, claim, question)

    @abstractmethod
    def _load(self, folder: Path) -> tuple[Any, Any]:
        """The tokenizer and the model."""

    @abstractmethod
    def _predict(self, passage: str, claim: str, question: str) -> Prediction: ...

    def _with_weights(self, name: str) -> Path:
        try:
            return model_folder(name, ("*.safetensors", *_SETUP), offline=self._offline)
        except UnavailableError:
            # transformers reads these with `weights_only`, so they cannot run code either.
            return model_folder(name, ("pytorch_model*.bin", *_SETUP), offline=self._offline)

    def _complete(self, kind: Any, folder: Path) -> tuple[Any, Any]:
        """Load a model, and refuse missing weights, which transformers would fill with noise."""
        model, info = kind.from_pretrained(
            folder, trust_remote_code=False, output_loading_info=True
        )
        self._refuse_missing(sorted(info["missing_keys"]))
        return _tokenizer(folder), model

    def _refuse_missing(self, missing: list[str]) -> None:
        if missing:
            raise UnavailableError(f"{self._name} is another kind of model: it lacks {missing[0]}")


class Hhem(Pretrained):
    """A T5 token classifier, stored under the prefix `t5.`, that answers at its first token."""

    def _load(self, folder: Path) -> tuple[Any, Any]:
        from safetensors.torch import load_file

        own = json.loads((folder / "config.json").read_text("utf-8"))
        base = folder
        if own.get("model_type") != "t5":
            foundation = own.get("foundation", "google/flan-t5-base")
            base = model_folder(foundation, _SETUP, offline=self._offline)
        config = transformers.T5Config.from_pretrained(base, num_labels=2)
        model = transformers.T5ForTokenClassification(config)
        stored = load_file(folder / "model.safetensors")
        weights = {name.removeprefix("t5."): value for name, value in stored.items()}
        # The file holds one copy of the embeddings, under either of their two names.
        tied = ("transformer.shared.weight", "transformer.encoder.embed_tokens.weight")
        for name in set(tied).intersection(weights):
            weights |= dict.fromkeys(tied, weights[name])
        self._refuse_missing(model.load_state_dict(weights, strict=False).missing_keys)
        return _tokenizer(base), model

    def _predict(self, passage: str, claim: str, question: str) -> Prediction:
        prompt = (
            "<pad> Determine if the hypothesis is true given the premise?"
            f"\n\nPremise: {passage}\n\nHypothesis: {claim}"
        )
        tokens = self._tokenizer(prompt, return_tensors="pt").input_ids
        return float(self._model(tokens).logits[0, 0].softmax(-1)[1]), None


class MiniCheck(Pretrained):
    """The Flan-T5 model, which answers with one token, or one of its classifier siblings."""

    _NO_AND_YES = (3, 209)

    def _load(self, folder: Path) -> tuple[Any, Any]:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if config.is_encoder_decoder:
            return self._complete(transformers.AutoModelForSeq2SeqLM, folder)
        return self._complete(transformers.AutoModelForSequenceClassification, folder)

    def _predict(self, passage: str, claim: str, question: str) -> Prediction:
        pair = f"{passage}{self._tokenizer.eos_token}{claim}"
        if self._model.config.is_encoder_decoder:
            tokens = self._tokenizer(f"predict: {pair}", return_tensors="pt").input_ids
            start = torch.zeros((1, 1), dtype=torch.long)
            output = self._model(tokens, decoder_input_ids=start)
            logits = output.logits[0, 0, list(self._NO_AND_YES)]
        else:
            tokens = self._tokenizer(pair, return_tensors="pt").input_ids
            if tokens.shape[1] > self._tokenizer.model_max_length:
                raise UnavailableError(f"a claim and its evidence are too long for {self._name}")
            logits = self._model(tokens).logits[0]
        return float(logits.softmax(-1)[1]), None


class LettuceDetect(Pretrained):
    """A token classifier over a prompt and its answer. Label 1 is an unsupported token."""

    def _load(self, folder: Path) -> tuple[Any, Any]:
        return self._complete(transformers.AutoModelForTokenClassification, folder)

    def _predict(self, passage: str, claim: str, question: str) -> Prediction:
        # The wording is that of RAGTruth's prompts, on which the model was trained.
        prompt = f"Summarize the following text:\n{passage}\noutput:"
        if question:
            prompt = (
                f"Briefly answer the following question:\n{question}\nBear in mind that your "
                "response should be strictly based on the following 1 passages:\n"
                f"passage 1: {passage}\nIn case the passages do not contain the necessary "
                'information to answer the question, please reply with: "Unable to answer based '
                'on given passages."\noutput:'
            )
        pair = self._tokenizer(prompt, claim, return_tensors="pt", return_offsets_mapping=True)
        risks = self._model(pair.input_ids).logits[0].softmax(-1)[:, 1].tolist()
        tokens = zip(pair.sequence_ids(), risks, pair.offset_mapping[0].tolist(), strict=True)
        answer = [(risk, span) for side, risk, span in tokens if side == 1]
        marked = [span for risk, span in answer if risk > 0.5]
        worst = max((risk for risk, _ in answer), default=0.0)
        return 1 - worst, (marked[0][0], marked[-1][1]) if marked else None


def _tokenizer(folder: Path) -> Any:
    return transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
