"""Leads each operator that has a CUDA kernel through `Operator`. Those that only call others need nothing.

They are registered for the dispatch key Fake, which lies below autograd and which PyTorch itself leaves unused.
A TorchDispatchMode would not do: PyTorch takes other paths, with other kernels, when it sees one.
"""

from __future__ import annotations

import ctypes
import os
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from pretend_card import library
from pretend_card.operators import Operator

_KEY, _AUTOCAST = (torch._C._dispatch_key_parse(name) for name in ("Fake", "AutocastCPU"))
# These have a CUDA kernel, but launch none: they allocate, make views, ask cuDNN, or copy a number to the host.
_PASSED = re.compile(
    r"aten::(empty(_strided)?|_efficientzerotensor|resize_|set_|is_set_to|record_stream|is_pinned|_pin_memory"
    r"|as_strided|view|view_as_(real|complex)|unfold|_reshape_alias|_local_scalar_dense|_fused_sdp_choice"
    r"|_use_cudnn_ctc_loss|_cudnn_rnn_flatten_weight|_cudnn_init_dropout_state)(\..*)?"
    r"|aten::_cudnn_ctc_loss\.Tensor"
)
# These are registered for no device, or for sparse or nested tensors, and yet reach the card.
_ALSO = (
    *("copy_", "convolution", "_convolution", "to_padded_tensor", "_coalesce", "sparse_mask", "hspmm"),
    *("_sparse_sparse_matmul", "_sparse_sum_backward", "sparse_sampled_addmm", "_sparse_softmax"),
    *("_sparse_log_softmax", "_sparse_softmax_backward_data", "_sparse_log_softmax_backward_data"),
)
_exclude = torch._C._dispatch_tls_set_dispatch_key_excluded
_is_excluded = torch._C._dispatch_tls_is_dispatch_key_excluded
_seen: set[str] = set()


def _kernel(name: str) -> Callable[..., Any]:
    operator: Operator | None = None

    def kernel(*args: Any, **kwargs: Any) -> Any:
        nonlocal operator
        operator = operator or Operator(name)
        without_autocast = _is_excluded(_AUTOCAST)
        _exclude(_KEY, True)
        _exclude(_AUTOCAST, True)
        try:
            return operator(args, kwargs)
        finally:
            _exclude(_AUTOCAST, without_autocast)
            _exclude(_KEY, False)

    return kernel


def _registry(namespace: str) -> Any:
    registry = torch._C._dispatch_library("IMPL", namespace, "")
    # It must outlive the modules, whose clean-up may still run operators.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(registry))
    return registry


def _register(names: set[str]) -> None:
    for namespace in {name.partition("::")[0] for name in names}:
        registry = _registry(namespace)
        for name in names:
            if name.startswith(f"{namespace}::") and not _PASSED.fullmatch(name):
                registry.impl(name, "Fake", _kernel(name))


def _new_cuda_operators() -> set[str]:
    new = set(torch._C._dispatch_get_registrations_for_dispatch_key("CUDA")) - _seen
    _seen.update(new)
    return new


def _after(owner: type, name: str, then: Callable[[], None]) -> None:
    first = getattr(owner, name)

    def both(*args: object) -> None:
        first(*args)
        then()

    setattr(owner, name, both)


def install() -> None:
    os.environ[library.VALUES] = "1"
    _registry("_").fallback_fallthrough("Fake")
    _register({name for name in _new_cuda_operators() if name.startswith("aten::")} | {f"aten::{n}" for n in _ALSO})
    _after(type(torch.ops), "load_library", lambda: _register(_new_cuda_operators()))

    # Python has a name for this only from PyTorch 2.1.
    c10 = ctypes.PyDLL(str(Path(torch.__file__).with_name("lib") / "libc10.so"))
    include = c10._ZN3c104impl29tls_set_dispatch_key_includedENS_11DispatchKeyEb
    include(int(_KEY), True)
    # Autograd's threads inherit the key. Python's own call this as they start.
    _after(threading.Thread, "_set_ident", lambda: include(int(_KEY), True))
    # A fused kernel is traced and refused, and TorchScript then runs its operators one by one.
    torch._C._jit_texpr_set_fallback_allowed(True)
    # For a batch of 16 or more, the CPU would take NNPACK's convolution, which is slower and less exact.
    if hasattr(torch.backends, "nnpack"):
        torch.backends.nnpack.set_flags(False)
