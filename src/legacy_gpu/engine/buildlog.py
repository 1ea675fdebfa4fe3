"""Reads BuildKit's plain output: where a build stands, and why it failed."""

import re
from collections import deque
from dataclasses import dataclass, field

from legacy_gpu.errors import FailedError

_CONTROL = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
_STEP_LINE = re.compile(r"#(\d+) (.*)")
_HEADING = re.compile(r"\[(?P<stage>[\w.-]+) +\d+/\d+\] (?P<command>.*)")
_BASE_HEADING = re.compile(r"\[internal\] load metadata for (\S+)")
_OUTPUT = re.compile(r"\d+\.\d+ (.*)")
_COUNT = re.compile(r"\[(\d+)/(\d+)\] ")
_ERROR = re.compile(r"(?i)\berror( #\d+(-D)?)? ?:|^E: |^CMake Error|undefined reference to|^nvcc fatal")
# In a build, whatever is killed was killed for its memory.
_OUT_OF_MEMORY = re.compile(
    r"(?i)(^|: |\) |\d +)killed\b|signal 9\b|(exit status|code|\] error)[:=]? ?137\b|error code: 14\b"
    r"|out of memory allocating|error: out of memory|memory exhausted|memory allocation failure|cannot allocate memory"
)
_RESUME = "Run the same command again: it resumes from the compiler cache."
# The faults of the machine that builds. Those of what is built are the doctor's.
_KNOWN_CAUSES = [
    (r"(?i)no space left on device", "The engine's disk is full.", f"Free some space. {_RESUME}"),
    (
        r"(?i)certificate verify failed|unknown ?issuer|SSL certificate problem|signed by unknown authority",
        "A download's TLS certificate is not trusted.",
        "Behind a proxy that inspects TLS, pass its certificate with --ca-bundle FILE.",
    ),
    (
        r"failed to resolve source metadata|failed to create LLB definition|pull access denied",
        "The base image{base} could not be fetched.",
        "Check the network. Without a registry, `legacy-gpu setup --bootstrap` makes a Debian base.",
    ),
    (
        r"Temporary failure (in name resolution|resolving)|Could not resolve (host|proxy)",
        "A download could not reach its server.",
        "Check that containers have a network, or set https_proxy and http_proxy. Then run the same command again.",
    ),
    (
        r"^fetch error: no mirror",
        "An input could not be downloaded.",
        "Try again later, or add a mirror to the matrix. `legacy-gpu check --online` asks for every input.",
    ),
    (
        r"code = Unavailable|error reading from server|unexpected EOF$|Cannot connect to the Docker daemon",
        "The engine stopped during the build.",
        f"Start it again. {_RESUME}",
    ),
    (
        r"error creating overlay mount to \S+ no such file or directory",
        "The engine's build cache has lost a layer that this build needs.",
        # Docker holds on to the broken steps until it restarts, and the filter spares the compiler cache.
        "Restart Docker, and drop the cached steps of all its builds with "
        f"`docker builder prune --all --filter type=regular`. {_RESUME}",
    ),
]


@dataclass
class _Step:
    stage: str = ""
    command: str = ""
    base: str = ""
    first_error: list[str] = field(default_factory=list)
    tail: deque[str] = field(default_factory=lambda: deque(maxlen=40))
    out_of_memory: bool = False
    has_failed_job: bool = False
    was_cached: bool = False


@dataclass
class BuildLog:
    stage: str = ""
    # Files compiled, and their total, in the current stage.
    count: tuple[int, int] | None = None
    _steps: dict[str, _Step] = field(default_factory=dict)
    _failed: _Step | None = None
    _closing: deque[str] = field(default_factory=lambda: deque(maxlen=10))

    def feed(self, raw_line: str) -> None:
        line = _CONTROL.sub("", raw_line).rstrip()
        numbered = _STEP_LINE.match(line)
        if not numbered:
            self._closing.extend([line] if line.strip("-") else [])
            return
        step, text = self._steps.setdefault(numbered[1], _Step()), numbered[2]
        if heading := _HEADING.match(text):
            step.stage, step.command = heading["stage"], heading["command"]
        elif base := _BASE_HEADING.match(text):
            step.base = base[1]
        elif output := _OUTPUT.match(text):
            self._note(step, output[1])
            self._show(step.stage, _COUNT.match(output[1]))
        elif text.startswith("ERROR") and not self._failed and "context canceled" not in text:
            self._failed = step
            step.out_of_memory |= bool(_OUT_OF_MEMORY.search(text))
        elif text == "CACHED":
            step.was_cached = True
        elif text == "exporting layers":
            self._show("writing the image", None)
        elif text.startswith("DONE") and step.stage == self.stage:
            self.count = None

    @property
    def failed_stage(self) -> str:
        return self._failed.stage if self._failed else ""

    @property
    def steps(self) -> tuple[int, int]:
        """How many steps ran, and how many came from the cache."""
        steps = [step for step in self._steps.values() if step.stage and not step.command.startswith("FROM")]
        cached = sum(step.was_cached for step in steps)
        return len(steps) - cached, cached

    def _show(self, stage: str, count: re.Match[str] | None) -> None:
        if count:
            self.stage, self.count = stage, (int(count[1]), int(count[2]))
        elif stage and not self.count:
            self.stage = stage

    @staticmethod
    def _note(step: _Step, line: str) -> None:
        step.tail.append(line)
        step.out_of_memory |= bool(_OUT_OF_MEMORY.search(line))
        # Errors before a retry, or before the first job that failed, were not fatal.
        if line.startswith("Retrying in ") or (line.startswith("FAILED: ") and not step.has_failed_job):
            step.has_failed_job = line.startswith("FAILED: ")
            step.first_error.clear()
        elif (step.first_error or _ERROR.search(line)) and len(step.first_error) < 4 and not _COUNT.match(line):
            step.first_error.append(line[:300])

    def failure(self, jobs: int | None) -> FailedError:
        step = self._failed or _Step()
        if step.out_of_memory:
            fewer = f"Lower the job count with --jobs {max(1, jobs // 2)}, close" if jobs and jobs > 1 else "Close"
            return FailedError(
                "The build ran out of memory, and the kernel killed one of its processes.",
                f"{fewer} other programs, or add swap. {_RESUME}",
            )
        shown = step.first_error or list(step.tail)[-4:] or list(self._closing)[-1:]
        quote = "".join(f"\n    {line[:300]}" for line in shown)
        for pattern, cause, remedy in _KNOWN_CAUSES:
            if any(re.search(pattern, line) for line in (*step.tail, *self._closing)):
                return FailedError(cause.format(base=f" {step.base}".rstrip()) + quote, remedy)
        where = f"The stage {step.stage} failed:" if step.stage else "The build failed:"
        output = "\n".join([*step.first_error, *step.tail, *self._closing])
        return FailedError(where + quote, "Mend that and run the same command again. Finished steps are kept.", output)
