import importlib.util
import io

import pytest
from invoke.exceptions import Exit
from support import ROOT

from legacy_gpu.cli import endings
from legacy_gpu.doctor import builds
from legacy_gpu.engine.buildlog import BuildLog
from legacy_gpu.evidence import ledger

HEADING = "#7 [compile-torch 4/4] RUN python compile_wheel.py"
FAILED = "#7 ERROR: executor failed running [/bin/sh -c python compile_wheel.py]: exit code: 1"


def read(*lines):
    log = BuildLog()
    for line in lines:
        log.feed(line + "\n")
    return log


def test_the_count_of_files_stays_in_view_while_other_stages_talk():
    log = read(HEADING, "#7 9.1 [12/1641] Tensor.cpp.o", "#9 [runtime 1/5] RUN apt-install", "#9 1.0 Unpacking")
    assert (log.stage, log.count) == ("compile-torch", (12, 1641))


def test_the_first_compiler_error_of_the_failed_step_is_shown():
    cause = (
        read(
            "#9 [runtime 1/5] RUN apt-install",
            "#9 0.5 error: harmless, and of another step",
            HEADING,
            "#7 1.0 CMake Error at an optional test",
            "#7 2.0 [1/3] a.cpp.o",
            "#7 3.0 FAILED: b.cpp.o",
            "#7 3.0 b.cpp:1:1: warning: unused",
            "#7 3.0 b.cpp:2:5: \x1b[01;31m\x1b[Kerror: \x1b[m\x1b[Kthe first",
            *["#7 3.0 note: a template"] * 50,
            "#7 4.0 FAILED: c.cu.o",
            "#7 4.0 c.cu(9): error: the second",
            FAILED,
            "#9 ERROR: context canceled",
        )
        .failure(2)
        .cause
    )
    assert cause.splitlines()[:2] == ["The stage compile-torch failed:", "    b.cpp:2:5: error: the first"]
    assert "second" not in cause


@pytest.mark.parametrize(
    "line",
    [
        "#7 3.0 g++-11: fatal error: Killed signal terminated program cc1plus",
        "#7 3.0 nvcc error   : 'cicc' died due to signal 9 (Kill signal)",
        "#7 3.0 collect2: fatal error: ld terminated with signal 9 [Killed]",
        "#7 3.0 cc1plus: out of memory allocating 65536 bytes",
        "#7 3.0 Killed",
        "#7 3.0 g++: internal compiler error: Killed (program cc1plus)",
        "#7 3.0 /bin/sh: line 1:    12 Killed                  bazel build",
        "#7 3.0 virtual memory exhausted: Cannot allocate memory",
        "#7 3.0 ptxas fatal   : Memory allocation failure",
        "#7 ERROR: process did not complete successfully: exit code: 137",
    ],
)
def test_an_out_of_memory_kill_is_named(line):
    failure = read(HEADING, line, FAILED).failure(4)
    assert "out of memory" in failure.cause
    assert "--jobs 2" in failure.remedy


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [
        ([HEADING, "#7 3.0 No space left on device", FAILED], "Free some space"),
        ([HEADING, "#7 3.0 curl: (60) SSL certificate problem", FAILED], "--ca-bundle"),
        ([HEADING, "#7 3.0 Caused by: Temporary failure in name resolution", FAILED], "https_proxy"),
        ([HEADING, "#7 3.0 [1/3] a.cpp.o", "unexpected EOF"], "Start it again"),
        (["failed to solve: failed to resolve source metadata for ubuntu:22.04"], "setup --bootstrap"),
        (
            [
                "failed to compute cache key: error creating overlay mount to "
                "/var/lib/docker/overlay2/y0g1c348eqjt29ukv8fnevmwp/merged: no such file or directory"
            ],
            "docker builder prune --all --filter type=regular",
        ),
    ],
)
def test_known_causes_get_their_remedy(lines, remedy):
    assert remedy in read(*lines).failure(None).remedy


def test_an_error_after_a_flood_of_warnings_fits_in_buildkits_log(capsys):
    spec = importlib.util.spec_from_file_location("compile_wheel", ROOT / "templates/scripts/compile_wheel.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    warnings = [f"a.cpp:{n}: warning: {'x' * 100}\n" for n in range(20_000)]
    lines = [
        *warnings,
        "[7/9] Building CXX object a/b.cpp.o\n",
        "FAILED: b.cpp.o\n",
        *warnings,
        "b.cpp:1: error: this\n",
    ]
    log = io.StringIO()
    script.relay(lines, log)
    printed = capsys.readouterr().out
    assert log.getvalue() == "".join(lines)
    assert len(printed) < 500_000
    assert "[7/9] b.cpp.o\n" in printed
    assert printed.endswith("b.cpp:1: error: this\n")


def test_the_cold_cost_adds_up_interrupted_runs():
    interrupted = ["start 0 2", "job 90 10 2048000 x/a.o", "job 50 0 9999999 x/dropped.o", "job 1.0 0.", "job a b c d"]
    finished = ["start 1000 2", "job 1 0 10 x/a.o", "job 190 10 1024000 x/b.o", "job 0 0 5 -", "done 1150 231"]
    assert ledger.summarise(interrupted) is None
    assert ledger.summarise([*interrupted, *finished, "start 2000 2"]).model_dump() == {
        "files": 2,
        "runs": 2,
        "cold_cpu_seconds": 100 + 200 + 30,
        "last_run_cpu_seconds": 231,
        "last_run_seconds": 150,
        "largest_job_mib": 2000,
        "largest_job": "a.o",
    }


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("nvcc fatal : Unsupported gpu architecture 'compute_30'", "The newest CUDA for cc 3.0 is 10.2"),
        ("host_config.h:1:2: error: #error -- gcc versions later than 8 are not supported!", "gcc 8 or older"),
        ('a.cu(7): error: identifier "__ldg" is undefined', "Replace `__ldg(p)`"),
        ("Illegal instruction (core dumped)", "without AVX"),
    ],
)
def test_the_doctors_causes_explain_a_failed_build(line, words, capsys):
    failure = read(HEADING, f"#7 3.0 {line}", *["#7 3.0 [2/3] a.cpp.o"] * 9, FAILED).failure(2)
    with pytest.raises(Exit), endings.plain_errors():
        raise failure
    printed = capsys.readouterr().err
    assert line in printed
    assert words in printed


def test_a_harmless_warning_is_not_taken_for_the_cause():
    warning = "#7 1.0 Could not load dynamic library 'libcuda.so.1'; dlerror: libcuda.so.1: cannot open shared object"
    failure = read(HEADING, warning, "#7 2.0 KeyError: 1", FAILED).failure(2)
    assert "The stage compile-torch failed" in failure.cause
    assert builds.advice(failure.output) == []
