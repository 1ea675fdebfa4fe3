"""One operator on the card: its CUDA path runs to be traced, and then the CPU gives the values."""

from __future__ import annotations

import ctypes
import re
import threading
from collections.abc import Callable, Sequence
from typing import Any

import torch

from pretend_card import aliases, cpu_forms, library, places, randomness
from pretend_card.library import card

# Python gets a number where C++ passed one as a tensor, and only these take it back as such.
_TAKES_NUMBERS = re.compile(r"aten::(add|sub|mul|div|floor_divide)_?|aten::copy_")
_NARROW = (torch.float16, torch.bfloat16)
# The CPU refuses the mix of types that these have on a card.
_ALWAYS_WIDENED = re.compile(r".*(_norm|rnn|_cell|softmax)(_backward.*)?")
# In float16 these take the CPU a hundred times as long.
_SLOW_IN_HALF = re.compile(r".*(mm|mv|convolution|_addmm_activation)(_|_backward)?")
_WRITTEN_UNDECLARED = ("running_mean", "running_var")
# Most of a training run's bytes pass through these, so the CPU writes their float32 results straight to the card.
_WITHOUT_COPY = ("aten::add.Tensor", "aten::mul.Tensor", "aten::cat", "aten::mm")
# The devices share the CPU's generator, and OpenBLAS spins while another thread is in it.
_ONE_AT_A_TIME = threading.RLock()


def _masks(_: torch.Tensor, indices: Sequence[torch.Tensor | None], *rest: object) -> list[int]:
    masks = [index for index in indices if index is not None and index.dtype in (torch.bool, torch.uint8)]
    return [int(mask.count_nonzero()) for mask in masks]


# The numbers that an operator reads from the card half way, in their order. Any other read gets zero.
_ANSWERS: dict[str, Callable[..., list[int]]] = {
    "aten::nonzero": lambda values: [int(values.count_nonzero())],
    "aten::masked_select": lambda values, mask: [int(torch.broadcast_tensors(values, mask)[1].count_nonzero())],
    "aten::index": _masks,
    "aten::_index_put_impl_": _masks,
    "aten::repeat_interleave": lambda repeats, *_: [int(repeats.sum()), True],
    # PyTorch 1.13 checks the deviation twice.
    "aten::normal": lambda *_: [True, True],
    "aten::multinomial": lambda *_: [True, False],
}


def _widened(value: Any) -> Any:
    if isinstance(value, list):
        return [_widened(item) for item in value]
    if isinstance(value, torch.Tensor):
        return value.float() if value.dtype in _NARROW else value
    return torch.float32 if isinstance(value, torch.dtype) and value in _NARROW else value


def _copy_back(target: Any, source: Any) -> None:
    if isinstance(target, list):
        for at, item in enumerate(target):
            _copy_back(item, source[at])
    elif isinstance(target, torch.Tensor) and target is not source:
        target.copy_(source)


class Operator:
    def __init__(self, name: str) -> None:
        self.name = name
        family, _, overload = name.partition(".")
        namespace, base = family.split("::")
        overloads = getattr(getattr(torch.ops, namespace), base)
        self.run = getattr(overloads, overload or "default")
        self.into = overloads.out if name in _WITHOUT_COPY else None
        schema = self.run._schema
        self.on_cpu = cpu_forms.FORMS.get(name, self.run)
        self.answers = _ANSWERS.get(family)
        self.is_random = torch.Tag.nondeterministic_seeded in self.run.tags
        self.returns_arguments = any(result.alias_info for result in schema.returns)
        self.widens = _NARROW if _ALWAYS_WIDENED.fullmatch(base) else _NARROW[:1] * bool(_SLOW_IN_HALF.fullmatch(base))
        # By position, or by name for those that come as keywords.
        self.written: list[Any] = [
            argument.name if argument.kwarg_only else at
            for at, argument in enumerate(schema.arguments)
            if (argument.alias_info and argument.alias_info.is_write) or argument.name in _WRITTEN_UNDECLARED
        ]
        tensors = [at for at, argument in enumerate(schema.arguments) if str(argument.type).endswith("Tensor")]
        self.tensor_positions = [] if _TAKES_NUMBERS.fullmatch(family) else tensors

    def __call__(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        for at in self.tensor_positions:
            if at < len(args) and isinstance(args[at], (int, float, complex)):
                args = self._with_tensor(args, at)
        device = aliases.card_of(args) or aliases.card_of(kwargs.values())
        if not device:
            return self.run(*args, **kwargs)
        with _ONE_AT_A_TIME:
            return self._on_card(device, args, kwargs)

    def _on_card(self, device: torch.device, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        place = places.of_caller()
        cpu_args = [aliases.on_cpu(value) for value in args]
        result = self._traced(args, kwargs, self.answers(*cpu_args) if self.answers else (), place)
        if self.into and result is not None and result.dtype is torch.float32 and aliases.is_plain(result):
            self.into(*cpu_args, **kwargs, out=aliases.of(result))
            return result
        # Only now has `out` its size.
        cpu_kwargs = {name: aliases.on_cpu(value) for name, value in kwargs.items()}
        try:
            if self.is_random:
                with randomness.seeded(randomness.seed_of(device, [*args, *kwargs.values()])):
                    values = self._computed(cpu_args, cpu_kwargs)
            else:
                values = self._computed(cpu_args, cpu_kwargs)
        except NotImplementedError:
            raise library.no_values(self.name, place) from None
        written = self._written(args, kwargs)
        for at, tensor in enumerate(written):
            if isinstance(tensor, torch.Tensor) and not aliases.is_plain(tensor):
                _copy_back(tensor, self._written(cpu_args, cpu_kwargs)[at])
        if self.returns_arguments:
            return result if result is not None else written[0] if len(written) == 1 else tuple(written)
        return aliases.filled(result, values, device)

    def _with_tensor(self, args: Sequence[Any], at: int) -> list[Any]:
        other = next((value for value in args if isinstance(value, torch.Tensor)), args[at])
        number = torch.tensor(args[at], dtype=torch.result_type(other, args[at]), device="cpu")
        return [*args[:at], number, *args[at + 1 :]]

    def _written(self, args: Sequence[Any], kwargs: dict[str, Any]) -> list[Any]:
        return [kwargs.get(at) if isinstance(at, str) else args[at] if at < len(args) else None for at in self.written]

    def _traced(self, args: Sequence[Any], kwargs: dict[str, Any], answers: Sequence[int], place: bytes) -> Any:
        """None if the CUDA path took offence at a number that the card could not know."""
        numbers = (ctypes.c_int64 * len(answers))(*answers) if answers else None
        card.pretend_enter(place, numbers, len(answers))
        try:
            return self.run(*args, **kwargs)
        except (RuntimeError, IndexError) as error:
            if not card.pretend_leave() or self.is_random or re.search("out of memory|not implemented", str(error)):
                raise
            return None
        finally:
            card.pretend_leave()

    def _computed(self, args: list[Any], kwargs: dict[str, Any]) -> Any:
        if not (self.widens and any(getattr(value, "dtype", value) in self.widens for value in args)):
            try:
                return self.on_cpu(*args, **kwargs)
            except RuntimeError as error:
                if not re.search("not implemented for|Unsupported dtype", str(error)):
                    raise
            # An error costs PyTorch 1.13 a backtrace, which takes longer than most operators.
            self.widens += tuple({getattr(value, "dtype", None) for value in args}.intersection(_NARROW))
        wide_args, wide_kwargs = _widened(args), {name: _widened(value) for name, value in kwargs.items()}
        try:
            values = self.on_cpu(*wide_args, **wide_kwargs)
        except RuntimeError as error:
            raise NotImplementedError if "not implemented for" in str(error) else error from None
        _copy_back(self._written(args, kwargs), self._written(wide_args, wide_kwargs))
        return values
