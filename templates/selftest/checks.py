"""What a check is. Like every file here, this must run on Python 3.4."""

from collections import OrderedDict

MYPY = False
if MYPY:
    from collections.abc import Callable
    from typing import Any

    Check = Callable[[str], "str | None"]

# name -> (function, whether only a GPU can answer it, whether the card may refuse it)
CHECKS = OrderedDict()  # type: OrderedDict[str, tuple[Check, bool, bool]]


class Skipped(Exception):
    """The check does not apply here."""


class WrongResult(Exception):
    """The computation ran, and its result is wrong."""


def check(name: str, gpu_only: bool = False, may_be_refused: bool = False) -> "Callable[[Check], Check]":
    """Register a function that takes the device, "cuda" or "cpu", and may return a detail to show."""

    def register(function: "Check") -> "Check":
        CHECKS[name] = (function, gpu_only, may_be_refused)
        return function

    return register


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise WrongResult(complaint)


def require_close(what: str, found: "Any", expected: "Any", tolerance: float = 1e-4) -> None:
    """The tolerance is relative to the largest expected value."""
    import numpy

    found, expected = numpy.asarray(found), numpy.asarray(expected)
    require(found.shape == expected.shape, "{} has shape {}, not {}".format(what, found.shape, expected.shape))
    error = numpy.abs(found - expected).max()
    # Written so that NaN fails.
    require(error <= tolerance * numpy.abs(expected).max(), "{} is off by {:.3g}".format(what, float(error)))


def require_falling(losses: "list[float]") -> str:
    course = "the loss went from {:.3g} to {:.3g}".format(losses[0], losses[-1])
    require(losses[-1] < losses[0] / 2, course)
    return course
