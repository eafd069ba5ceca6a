"""Run a Hugging Face model on some text, and keep the log-scores that its softmax would get."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from partition_grader.errors import UserError
from partition_lab.vocabulary.difficulty import Profile, profile

TEXT = Path(__file__).with_name("contexts.txt")
CONTEXTS = 128
MAX_CHARACTERS = 100_000  # of a text; far more than the contexts take
_WINDOW = 64  # tokens that the model reads at a time
_EVERY = 6  # one token in this many is predicted, so that a masked model sees most of the others


def measure_model(
    name: str, text: Path | None = None, say: Callable[[str], object] = lambda step: None
) -> Profile:
    with (text or TEXT).open(encoding="utf-8-sig", errors="replace") as file:
        prose = " ".join(file.read(MAX_CHARACTERS).split())
    say(f"Loading {name}")
    tokenizer, model, is_masked = _load(name)
    import torch

    windows = tokenizer(
        prose, max_length=_WINDOW, truncation=True, return_overflowing_tokens=True
    ).input_ids
    windows = [torch.tensor([window]) for window in windows if len(window) == _WINDOW]
    if not windows:
        raise UserError(f"--text: {text} has fewer than {_WINDOW} tokens.")
    places = list(range(_EVERY, _WINDOW - 1, _EVERY))
    layer, marks = model.get_output_embeddings(), list[float]()
    layer.register_forward_pre_hook(lambda *_: marks.append(time.perf_counter()))

    say("Scoring every word in each context")
    scores, shares = [], []
    with torch.inference_mode():
        for tokens in windows[: -(-CONTEXTS // len(places))]:
            if is_masked:
                tokens[0, places] = tokenizer.mask_token_id
            start = time.perf_counter()
            logits = model(input_ids=tokens).logits[0]
            torch.logsumexp(logits, dim=-1)
            end = time.perf_counter()
            shares.append((end - marks[-1]) / (end - start))
            scores.append(logits[places].float())
    say("Estimating Z from samples")
    weight_share = sum(p.numel() for p in layer.parameters()) / model.num_parameters()
    log_scores = torch.cat(scores)[:CONTEXTS].numpy()
    return profile(name, log_scores, float(torch.tensor(shares).median()), weight_share)


def _load(name: str) -> tuple[Any, Any, bool]:
    try:
        import torch
        import transformers
    except ImportError:
        raise UserError(
            '--model needs PyTorch and Transformers. In your clone, run: pip install ".[models]"'
        ) from None
    transformers.logging.set_verbosity_error()
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        is_masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
        if config.is_encoder_decoder:
            raise ValueError("it is an encoder-decoder model")
        kind = transformers.AutoModelForMaskedLM if is_masked else transformers.AutoModelForCausalLM
        model, loaded = kind.from_pretrained(name, dtype=torch.float32, output_loading_info=True)
        if loaded["missing_keys"]:
            raise ValueError("it has no trained layer that scores words")
        return transformers.AutoTokenizer.from_pretrained(name), model.eval(), is_masked
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UserError(
            f"--model: {name} cannot be loaded as a next-word or masked-word model: {cause}"
        ) from None
