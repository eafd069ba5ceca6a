"""Two trained language models, as `partition-lab demo vocabulary --model` measures them."""

from dataclasses import fields

import numpy as np

from partition_grader.language_models.measuring import measure_model
from partition_lab.engine.calls import Array
from partition_lab.vocabulary.difficulty import Profile

MODELS = ("distilbert/distilgpt2", "FacebookAI/xlm-roberta-base")


def build() -> dict[str, Array]:
    models = [measure_model(name) for name in MODELS]
    return {f.name: np.array([getattr(m, f.name) for m in models]) for f in fields(Profile)}
