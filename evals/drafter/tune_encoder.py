"""The extra's first stage: the encoder's biases and layer norms, and a linear head, tuned on English text.

These are 0.1% of its parameters, so they fit in the repository, and the rest is the hub's model unchanged.
"""

import random

import torch
from messages import Example
from transformers import AutoModel, AutoTokenizer

from skillbank.compiler.drafters.local.scoring.models import logits_of
from skillbank.compiler.drafters.local.scoring.signals import HOPELESS

# The weights from which the ONNX model of models/encoder.py was exported.
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
HEADS = ("rule", "correction", "failure")
EPOCHS, BATCH, MAX_TOKENS = 2, 32, 48
LEARNING_RATE, WARM_UP_STEPS = 4e-3, 40
GAIN = 8.0  # Unit vectors are too short for a new head to learn from quickly.
SHARE_OF_THE_REST = 0.3
"""An epoch has every real rule and correction, and this share of the other examples."""


def semantic_model(data: list[Example], lexical: dict) -> dict:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    encoder = AutoModel.from_pretrained(MODEL, add_pooling_layer=False).eval().requires_grad_(False)
    tuned = {name: p.requires_grad_() for name, p in encoder.named_parameters() if p.dim() == 1}
    head = torch.nn.Linear(encoder.config.hidden_size, len(HEADS))

    batches = _batches([example for example in data if _is_asked(example, lexical)], tokenizer)
    optimizer = torch.optim.Adam([*tuned.values(), *head.parameters()], LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / len(batches))
    )
    for inputs, targets, weights in batches:
        states = encoder(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
        logits = head(GAIN * torch.nn.functional.normalize(states.sum(dim=1)))
        torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, weights).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return {
        "encoder": {name: _rounded(values) for name, values in tuned.items()},
        "heads": {name: _rounded(GAIN * row) for name, row in zip(HEADS, head.weight, strict=True)},
        "biases": dict(zip(HEADS, _rounded(head.bias), strict=True)),
    }


def _is_asked(example: Example, lexical: dict) -> bool:
    """Whether the drafter would put such a text to the encoder."""
    logits = logits_of(lexical, example.text)
    is_hopeless = "rule" in example.targets and logits.rule <= HOPELESS
    return logits.foreign <= 0 and not is_hopeless and not example.targets.keys().isdisjoint(HEADS)


def _batches(data: list[Example], tokenizer):
    """Every epoch's batches, each of texts of one length so that no time goes into padding."""
    chance = random.Random(0)
    ids = tokenizer([example.text for example in data], truncation=True, max_length=MAX_TOKENS)["input_ids"]
    is_rare = [bool(each.owner and (each.targets.get("rule") or each.targets.get("correction"))) for each in data]
    batches = []
    for _ in range(EPOCHS):
        chosen = [i for i in range(len(data)) if is_rare[i] or chance.random() < SHARE_OF_THE_REST]
        order = sorted(chosen, key=lambda i: (len(ids[i]), chance.random()))
        groups = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        chance.shuffle(groups)
        batches += [
            (
                tokenizer.pad({"input_ids": [ids[i] for i in group]}, return_tensors="pt"),
                torch.tensor([[float(data[i].targets.get(name, 0)) for name in HEADS] for i in group]),
                torch.tensor([[min(1.5, data[i].weight) * (name in data[i].targets) for name in HEADS] for i in group]),
            )
            for group in groups
        ]
    return batches


def _rounded(values: torch.Tensor) -> list[float]:
    return [round(value, 3) for value in values.tolist()]
