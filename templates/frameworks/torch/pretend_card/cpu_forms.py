"""The operators that PyTorch has only for a card, written with those that it has for the CPU.

A form takes the arguments of its operator's schema. It returns None for a result that only the card would read.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import torch
from torch import Tensor

from pretend_card import randomness

aten = torch.ops.aten
_LSTM = 2
_BILINEAR, _ZEROS = 0, 0
_dropouts = itertools.count()


def _batch_norm_backward(
    inputs: Tensor, gradient: Tensor, weight: Tensor, mean: Tensor, variance: Tensor, *rest: Any
) -> Any:
    *saved, epsilon, _ = rest
    return aten.native_batch_norm_backward(gradient, inputs, weight, mean, variance, *saved, True, epsilon, [True] * 3)


def _ctc_loss(scores: Tensor, targets: Tensor, steps: list[int], lengths: list[int], blank: int, *flags: bool) -> Any:
    losses, alpha = aten._ctc_loss(scores, targets, steps, lengths, blank, flags[1])
    ones = torch.ones_like(losses)
    return losses, aten._ctc_loss_backward(ones, scores, targets, steps, lengths, losses, alpha, blank, flags[1])


def _network(inputs: Tensor, hx: Tensor, cx: Tensor | None, weights: list[Tensor], settings: Sequence[Any]) -> Any:
    mode, _, _, layers, batch_first, dropout, is_training, both_ways, batch_sizes = settings[:9]
    function = (torch.rnn_relu, torch.rnn_tanh, torch.lstm, torch.gru)[mode]
    has_biases = len(weights) // (layers * (1 + both_ways)) >= 4
    shared = ((hx, cx) if mode == _LSTM else hx, weights, has_biases, layers, dropout, is_training, both_ways)
    if batch_sizes:
        return function(inputs, torch.tensor(batch_sizes, device="cpu"), *shared)
    return function(inputs, *shared, batch_first)


def _rnn(inputs: Tensor, weights: list[Tensor], _: int, flat: Tensor, hx: Tensor, cx: Tensor, *settings: Any) -> Any:
    """The reserve carries the dropout's seed to the backward pass."""
    seed = hash((torch.cuda.initial_seed(), next(_dropouts))) % (1 << 32)
    with randomness.seeded(seed):
        output, hy, *cy = _network(inputs, hx, cx, weights, settings)
    return output, hy, cy[0] if cy else None, torch.tensor([seed], device="cpu").view(torch.uint8), None


def _rnn_backward(
    inputs: Tensor, weights: list[Tensor], _: int, flat: Tensor, hx: Tensor, cx: Tensor, *rest: Any
) -> Any:
    gradients, settings, reserve = rest[1:4], rest[4:], rest[-2]

    def differentiate() -> Any:
        x, h, *w = (t.detach().clone().requires_grad_() for t in (inputs, hx, *weights))
        c = None if cx is None else cx.detach().clone().requires_grad_()
        outputs = _network(x, h, c, w, settings)
        torch.autograd.backward(
            [(outputs[at] * given).sum() for at, given in enumerate(gradients) if given is not None]
        )
        return x.grad, h.grad, None if c is None else c.grad, [weight.grad for weight in w]

    # This thread is below autograd, and a new one is not.
    with randomness.seeded(int(reserve.view(torch.int64))), ThreadPoolExecutor(1) as fresh:
        return fresh.submit(differentiate).result()


def _biased(gates: Tensor, bias: Tensor | None) -> Tensor:
    return gates if bias is None else gates + bias


def _lstm_cell(of_input: Tensor, of_hidden: Tensor, cx: Tensor, bias: Tensor = None, other: Tensor = None) -> Any:
    keep, forget, new, show = (_biased(of_input, bias) + _biased(of_hidden, other)).chunk(4, 1)
    keep, forget, new, show = keep.sigmoid(), forget.sigmoid(), new.tanh(), show.sigmoid()
    cy = forget * cx + keep * new
    return show * cy.tanh(), cy, torch.cat([keep, forget, new, show], 1)


def _lstm_cell_backward(of_hy: Tensor, of_cy: Tensor, cx: Tensor, cy: Tensor, gates: Tensor, has_bias: bool) -> Any:
    keep, forget, new, show = gates.chunk(4, 1)
    of_hy, of_cy = (torch.zeros_like(cy) if given is None else given for given in (of_hy, of_cy))
    of_cell = of_cy + of_hy * show * (1 - cy.tanh() ** 2)
    parts = [of_cell * new * keep * (1 - keep), of_cell * cx * forget * (1 - forget), of_cell * keep * (1 - new**2)]
    of_gates = torch.cat([*parts, of_hy * cy.tanh() * show * (1 - show)], 1)
    return of_gates, of_cell * forget, of_gates.sum(0) if has_bias else None


def _gru_cell(of_input: Tensor, of_hidden: Tensor, hx: Tensor, bias: Tensor = None, other: Tensor = None) -> Any:
    inputs, hidden = _biased(of_input, bias).chunk(3, 1), _biased(of_hidden, other).chunk(3, 1)
    reset, keep = (inputs[0] + hidden[0]).sigmoid(), (inputs[1] + hidden[1]).sigmoid()
    new = (inputs[2] + reset * hidden[2]).tanh()
    return new + keep * (hx - new), torch.cat([reset, keep, new, hx, hidden[2]], 1)


def _gru_cell_backward(of_hy: Tensor, saved: Tensor, has_bias: bool) -> Any:
    reset, keep, new, hx, hidden = saved.chunk(5, 1)
    of_new = of_hy * (1 - keep) * (1 - new**2)
    shared = [of_new * hidden * reset * (1 - reset), of_hy * (hx - new) * keep * (1 - keep)]
    of_input, of_hidden = torch.cat([*shared, of_new], 1), torch.cat([*shared, of_new * reset], 1)
    return of_input, of_hidden, of_hy * keep, *((of_input.sum(0), of_hidden.sum(0)) if has_bias else (None, None))


def _unscale(gradients: list[Tensor], found_infinity: Tensor, factor: Tensor) -> None:
    for gradient in gradients:
        if not gradient.isfinite().all():
            found_infinity.fill_(1)
        gradient.mul_(factor.item())


def _update_scale(scale: Tensor, streak: Tensor, found_infinity: Tensor, up: float, down: float, interval: int) -> Any:
    streak.add_(1).mul_(not found_infinity)
    if found_infinity or streak == interval:
        scale.mul_(down if found_infinity else up if (scale * up).isfinite() else 1)
        streak.zero_()
    return scale


def _adam(decays_weights: bool, *lists: list[Tensor], lr: float, beta1: float, beta2: float, **given: Any) -> None:
    if given.get("found_inf"):
        return
    weights, gradients, means, squares, largest, steps = lists
    for at, weight in enumerate(weights):
        if given.get("grad_scale") is not None:
            gradients[at].div_(given["grad_scale"])
        # The card computes in float32 at least, and rounds only what it stores.
        wide = torch.promote_types(weight.dtype, torch.float32)
        value, gradient, step = weight.to(wide), gradients[at].to(wide), steps[at].item()
        gradient = -gradient if given["maximize"] else gradient
        if decays_weights:
            value = value * (1 - lr * given["weight_decay"])
        else:
            gradient = gradient + value * given["weight_decay"]
        mean, square = gradient.lerp(means[at].to(wide), beta1), gradient.square().lerp(squares[at].to(wide), beta2)
        means[at].copy_(mean)
        squares[at].copy_(square)
        if given["amsgrad"]:
            square = square.maximum(largest[at])
            largest[at].copy_(square)
        weight.copy_(value - lr / (1 - beta1**step) * mean / ((square / (1 - beta2**step)).sqrt() + given["eps"]))


FORMS: dict[str, Callable[..., Any]] = {
    "aten::_amp_foreach_non_finite_check_and_unscale_": _unscale,
    "aten::_amp_update_scale_": _update_scale,
    "aten::_cudnn_ctc_loss": _ctc_loss,
    "aten::_cudnn_rnn": _rnn,
    "aten::_cudnn_rnn_backward": _rnn_backward,
    # The CPU does not go from half to float, but its input is widened already.
    "aten::_log_softmax": lambda values, axis, _: aten._log_softmax(values, axis, False),
    "aten::_softmax": lambda values, axis, _: aten._softmax(values, axis, False),
    "aten::_thnn_fused_gru_cell": _gru_cell,
    "aten::_thnn_fused_gru_cell_backward": _gru_cell_backward,
    "aten::_thnn_fused_lstm_cell": _lstm_cell,
    "aten::_thnn_fused_lstm_cell_backward_impl": _lstm_cell_backward,
    "aten::cudnn_batch_norm": lambda *args: (*aten.native_batch_norm(*args), None),
    "aten::cudnn_batch_norm_backward": _batch_norm_backward,
    "aten::cudnn_grid_sampler": lambda *args: aten.grid_sampler_2d(*args, _BILINEAR, _ZEROS, True),
    "aten::cudnn_grid_sampler_backward": lambda inputs, grid, gradient: aten.grid_sampler_2d_backward(
        gradient, inputs, grid, _BILINEAR, _ZEROS, True, [True, True]
    ),
}
# The CPU has these from PyTorch 2.4.
if not torch._C._dispatch_has_kernel_for_dispatch_key("aten::_fused_adam_", "CPU"):
    for overload in ("", ".tensor_lr"):
        FORMS[f"aten::_fused_adam_{overload}"] = partial(_adam, False)
        FORMS[f"aten::_fused_adamw_{overload}"] = partial(_adam, True)
