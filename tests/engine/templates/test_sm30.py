"""The toolchain that makes the real nvcc 11.8 write PTX for sm_30, on the real libraries of CUDA 10.2.

The listings for NVRTC, nvJPEG and the profiler are not known to be 10.2's own. Nothing compares NVTX, the values of
enumerations, or cuDNN, which has its own headers.
"""

import asyncio
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from rattler import Gateway, MatchSpec
from rattler.networking import Client
from rattler.package_streaming import download_and_extract
from support import ROOT

from legacy_gpu.engine import images
from legacy_gpu.matrix.load import load
from legacy_gpu.recipe.render import render

KERNEL = 'extern "C" __global__ void kernel(const unsigned* {0} in, unsigned* {0} out) {{ {1}; }}'
SUM = "*out = in[0] + in[threadIdx.x] * ((const uint4*)in)[3].w"
ACCEPTED = {
    "guarded": ("", "\n#if __CUDA_ARCH__ != 300\n*out = __ldg(in);\n#endif\n"),
    "read_only": ("__restrict__", SUM),
    "plain": ("", SUM),
}
REFUSED = {
    "ldg": ("*out = __ldg(in)", '"__ldg" is undefined'),
    "inline_load": ('asm("ld.global.nc.u32 %0, [%1];" : "=r"(*out) : "l"(in))', "'ld.nc' requires .target sm_32"),
    "funnel_shift": ('asm("shf.l.wrap.b32 %0, %1, %1, 7;" : "=r"(*out) : "r"(*in))', "'shf.l' requires .target sm_32"),
    # For sm_35 the optimiser makes a funnel shift of this.
    "rotate": ("*out = *in << 7 | *in >> 25", "'shf.l' requires .target sm_32"),
}
STAGES = """
FROM nvcc AS check
COPY check /check
RUN cd /check && sh check
FROM scratch
COPY --from=check /out /
"""
# TensorFlow keeps a listing of each CUDA release's functions. cuFFT's of 10.0 also served it for 10.2.
LISTINGS = "libtensorflow_cc 2.12.1 cpu_hd850f09_1"
LISTED = ["cublas_10_2", "cuda_10_2", "cuda_runtime_10_2", "cufft_10_0", "cusolver_dense_10_2", "cusparse_10_2"]
HEADERS = ["cublas_v2", "cuda", "cuda_profiler_api", "cuda_runtime_api", "cufftXt", "cusolverDn", "cusparse"]
HEADERS += ["nvjpeg", "nvrtc"]
# TensorFlow does not list these. Their arguments are from public copies of NVIDIA's headers.
UNLISTED = {
    "cudaProfilerInitialize": "char *, char *, cudaOutputMode_t",
    "cudaProfilerStart": "void",
    "cudaProfilerStop": "void",
    "nvjpegCreateSimple": "nvjpegHandle_t *",
    "nvjpegDecode": "nvjpegHandle_t, nvjpegJpegState_t, unsigned char *, size_t, nvjpegOutputFormat_t, "
    "nvjpegImage_t *, cudaStream_t",
    "nvjpegGetImageInfo": "nvjpegHandle_t, unsigned char *, size_t, int *, nvjpegChromaSubsampling_t *, int *, int *",
    "nvjpegGetProperty": "libraryPropertyType, int *",
    "nvjpegJpegStateCreate": "nvjpegHandle_t, nvjpegJpegState_t *",
    "nvjpegJpegStateDestroy": "nvjpegJpegState_t",
    "nvrtcAddNameExpression": "nvrtcProgram, char *",
    "nvrtcCompileProgram": "nvrtcProgram, int, char **",
    "nvrtcCreateProgram": "nvrtcProgram *, char *, char *, int, char **, char **",
    "nvrtcDestroyProgram": "nvrtcProgram *",
    "nvrtcGetErrorString": "nvrtcResult",
    "nvrtcGetLoweredName": "nvrtcProgram, char *, char **",
    "nvrtcGetPTX": "nvrtcProgram, char *",
    "nvrtcGetPTXSize": "nvrtcProgram, size_t *",
    "nvrtcGetProgramLog": "nvrtcProgram, char *",
    "nvrtcGetProgramLogSize": "nvrtcProgram, size_t *",
    "nvrtcVersion": "int *, int *",
}
PROTOTYPE = re.compile(r"(\w+)\([^{};]*\) \{\s*using FuncPtr =\s*([^;]*?)\(\s*\w*\s*\*\)\(([^;]*)\);")


def result_of(name):
    results = {"cuda": "cudaError_t", "nvjpeg": "nvjpegStatus_t", "nvrtc": "nvrtcResult"}
    return "char *" if name.endswith("String") else results[re.match("[a-z]+", name)[0]]


async def download_listings(folder):
    found = await Gateway(cache_dir=folder / "index").query(["conda-forge"], ["linux-64"], [MatchSpec(LISTINGS)], False)
    await download_and_extract(Client(), found[0][0].url, folder / "package")
    return "".join((folder / f"package/include/tensorflow/tsl/cuda/{name}.inc").read_text() for name in LISTED)


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    """The type of each function in 10.2."""
    folder = tmp_path_factory.mktemp("listings")
    types = {
        name: " ".join(f"{result}(*)({arguments or 'void'})".split())
        for name, result, arguments in PROTOTYPE.findall(asyncio.run(download_listings(folder)))
    }
    shutil.rmtree(folder)
    types |= {name: f"{result_of(name)}(*)({arguments})" for name, arguments in UNLISTED.items()}
    # cublas_v2.h hides the first interface of cuBLAS, which has the same names.
    return {name: of for name, of in types.items() if f"{name}_v2" not in types}


@pytest.fixture(scope="module")
def out(docker_build, tmp_path_factory, listed):
    (image,) = (image for image in load(ROOT / "matrix.yml").images if image.name == "cuda-10.2-cc30-debian12")
    folder, recipe = tmp_path_factory.mktemp("sm30"), render(image)
    files = {file.name: file.read_text() for file in Path(__file__).with_name("sm30").iterdir()}
    files["cached-compiler"] = (ROOT / "templates/scripts/cached-compiler").read_text()
    files |= {f"{name}.cu": KERNEL.format(*case) for name, case in ACCEPTED.items()}
    files |= {f"{name}.cu": KERNEL.format("", body) for name, (body, _) in REFUSED.items()}
    # The last line shows that a difference is found.
    types = [*listed.items(), ("cudaFree", "cudaError_t(*)(int)")]
    files["prototypes.c"] = "\n".join(
        ["#define const", "#include <stdbool.h>", *(f"#include <{name}.h>" for name in HEADERS)]
        + [f'_Static_assert(__builtin_types_compatible_p(__typeof__(&{name}), {of}), "{name}");' for name, of in types]
    )
    context = recipe.context | {f"check/{name}": text.encode() for name, text in files.items()}
    replace(recipe, dockerfile=recipe.dockerfile + STAGES, context=context).write(folder / "context")
    docker_build(f"--output={folder / 'out'}", folder / "context")
    return {file.name: file.read_text() for file in (folder / "out").iterdir()}


@pytest.mark.parametrize("name", ACCEPTED)
def test_an_object_holds_ptx_for_sm_30_and_no_machine_code(out, name):
    assert re.findall(r"Fatbin (\w+) code|arch = (\w+)", out[f"{name}.ptx"]) == [("ptx", ""), ("", "sm_30")]
    assert ".version 6.5\n.target sm_30\n" in out[f"{name}.ptx"]


def test_a_rewritten_load_is_the_one_that_nvcc_writes_for_memory_that_may_change(out):
    code = [out[f"{name}.ptx"].partition(".entry")[2] for name in ("read_only", "plain")]
    assert code[0] == code[1]
    assert code[0].count("ld.global.") == 3


@pytest.mark.parametrize("name", REFUSED)
def test_an_instruction_that_the_card_lacks_stops_the_compile(out, name):
    assert f"{name}.ptx" not in out
    assert REFUSED[name][1] in out[f"{name}.log"]


@pytest.mark.parametrize("statistics", ["ccache", "ccache-of-extension"])
def test_a_second_compile_comes_from_the_cache(out, statistics):
    counts = dict(line.split() for line in out[statistics].splitlines())
    assert (counts["cache_miss"], int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"])) == ("1", 1)


def test_ninja_gets_the_dependencies(out):
    assert out["dependencies"].startswith("target.o: guarded.cu")
    assert "cuda_10_2_structures.h" in out["dependencies"]


def test_the_headers_give_the_versions_of_the_libraries_that_are_linked(out):
    of_headers, of_libraries = zip(*(line.split() for line in out["versions"].splitlines()), strict=True)
    assert of_headers == of_libraries
    assert of_headers[0] == "10020"


def test_structures_are_read_in_the_layout_of_10_2(out):
    assert {name: int(value) for name, value in re.findall(r"(.+) (-?\d+)\n", out["structures"])} == {
        "cudaGetDeviceProperties(&card, 7)": 101,
        "cudaGetDeviceProperties(&card, 0)": 0,
        "card.totalGlobalMem": 288,
        "card.major": 360,
        "card.multiProcessorCount": 388,
        "card.l2CacheSize": 616,
        "card.maxThreadsPerMultiProcessor": 620,
        "card.streamPrioritiesSupported": 624,
        "card.globalL1CacheSupported": 628,
        "card.localL1CacheSupported": 632,
        "card.sharedMemPerMultiprocessor": 640,
        "card.regsPerMultiprocessor": 648,
        "card.sharedMemPerBlockOptin": 696,
        "card.directManagedMemAccessFromHost": 708,
        "card.persistingL2CacheMaxSize": 0,
        "cudaPointerGetAttributes(&pointer, nullptr)": 1,
        "cudaPointerGetAttributes(&pointer, &card)": 0,
        "pointer.type": 4,
        "pointer.device": 8,
        "pointer.devicePointer": 16,
        "pointer.hostPointer": 24,
        "guarded.after": -1,
        "nvjpegDecode(0, 0, 0, 100, NVJPEG_OUTPUT_RGB, &image, 0)": 103,
        "red": 640,
        "green": 320,
        "blue": 160,
        "sizeof(cudaFuncAttributes)": 56,
        "offsetof(cudaFuncAttributes, maxThreadsPerBlock)": 24,
        "offsetof(cudaFuncAttributes, ptxVersion)": 32,
        "offsetof(cudaFuncAttributes, preferredShmemCarveout)": 48,
    }


def test_each_function_has_the_prototype_of_10_2_or_cannot_be_called(out, listed):
    report = out["prototypes"]
    different = set(re.findall(r'assertion failed: "(\w+)"', report))
    refused = set(re.findall(r'poisoned "(\w+)"', report))
    removed = set(re.findall(r"'(\w+)' undeclared", report))
    assert different - refused == {"cudaFree"}
    assert {"cublasGemmEx", "cudaLaunchKernel", "cufftXtExec", "cusparseSpMM"} <= set(listed) - refused - removed
    assert len(set(listed) - refused - removed) > 1400


@pytest.mark.slow
def test_the_compiled_pytorch_imports_only_functions_that_were_compared(engine, out, listed, tmp_path):
    tag = "legacy/torch:1.13.1-cc30-debian12"
    if not images.find(engine, tag):
        pytest.skip(f"needs {tag}")
    copy = "find /opt/python -path '*/site-packages/torch*' -name '*.so' -exec cp {} /out ;"
    engine.api.containers.run(tag, copy, volumes=[f"{tmp_path}:/out"], remove=True)
    symbols = subprocess.check_output(["nm", "--dynamic", "--undefined-only", *tmp_path.iterdir()], text=True)
    imported = set(re.findall(r" U ((?:cu|nv)[a-z]*[A-Z]\w+)", symbols))
    compared = set(listed) - set(re.findall(r"'(\w+)' undeclared", out["prototypes"]))
    # cuda.h gives some of the driver's names a suffix.
    compared |= {f"{name}_v2" for name in compared if re.match("cu[A-Z]", name)}
    # cuDNN brings its own headers, and NVTX has one soname in both releases.
    assert {name for name in imported - compared if not name.startswith(("cudnn", "nvtx"))} == set()
    assert {"cublasSgemm_v2", "cusparseSpMM", "nvjpegDecode", "nvrtcGetPTX"} <= imported
