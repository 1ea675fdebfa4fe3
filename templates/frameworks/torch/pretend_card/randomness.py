"""Random numbers come from the CPU, and follow the card's generator. They are not those of a real card."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch


def seed_of(card: torch.device, arguments: Iterable[Any]) -> int:
    """The state ends with a seed and an offset, which each operator advances as it is traced."""
    given = [value for value in arguments if type(value) is torch.Generator]
    generator = given[0] if given else torch.cuda.default_generators[card.index or 0]
    return hash(tuple(generator.get_state()[-16:].tolist())) % (1 << 32)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    state = torch.get_rng_state()
    torch.default_generator.manual_seed(seed)
    try:
        yield
    finally:
        torch.set_rng_state(state)
