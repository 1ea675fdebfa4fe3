import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from support import ROOT, cli, matrix_data, write_matrix

from legacy_gpu.building import recording
from legacy_gpu.errors import FailedError, LegacyGpuError
from legacy_gpu.evidence import records, store
from legacy_gpu.evidence.gpu_report import GpuReport, run_of
from legacy_gpu.gpu.catalogue import devices
from legacy_gpu.matrix.load import load
from legacy_gpu.recipe import catalogue
from legacy_gpu.recipe.render import render

FORMATS = ROOT / "tests/formats"
TORCH = "torch-1.13.1-cc35-debian12"
K40, K80 = {"name": "Tesla K40c", "cc": "3.5"}, {"name": "Tesla K80", "cc": "3.7"}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    return load(write_matrix(tmp_path_factory.mktemp("matrix"), matrix_data()))


@pytest.fixture
def matrix(loaded, tmp_path):
    return replace(loaded, path=shutil.copy(loaded.path, tmp_path / "matrix.yml"))


def named(matrix, name):
    return next(image for image in matrix.images if image.name == name)


@pytest.fixture
def image(matrix):
    return named(matrix, TORCH)


@pytest.fixture
def record(image):
    return records.Record(
        name=image.name,
        tag=image.tag,
        os=image.os,
        input_hash=render(image).input_hash,
        image_id="sha256:test",
        size_bytes=1,
        audit=records.Audit(verdict="pass", libraries=1),
        tests=records.Tests(date="2026-01-01", passed=5, failed=0, skipped=1),
    )


@pytest.fixture
def published(matrix, record):
    file = records.published_file(matrix.images_folder, record.name)
    records.write(record, file)
    return file


def checks_of(image, status="passed", **exceptions):
    return [{"name": name, "status": exceptions.get(name, status)} for name in image.framework_part.declared_checks]


@pytest.fixture
def report(image, record):
    return {
        "format": 1,
        "image": {"name": record.name, "input_hash": record.input_hash},
        "date": "2026-01-01",
        "device": "cuda",
        "gpu": K40,
        "driver": "470.82.01",
        "complete": True,
        "checks": checks_of(image, torchaudio="skipped", **{"half-matmul": "unsupported"}),
        "verdict": "pass",
    }


@pytest.fixture
def failure(image, report):
    return report | {"checks": checks_of(image, matmul="failed"), "verdict": "fail"}


def keep_own(record, **changes):
    changed = record.model_copy(update=changes)
    records.write(changed, records.own_file(changed.image_id))
    return changed


def standing(matrix, name=TORCH):
    found = store.standing(matrix.images_folder, name, render(named(matrix, name)).input_hash)
    return found.level, found.recipe_changed, [run.card for run in found.failures]


def saved(matrix, report, encoding="utf-8"):
    file = matrix.path.with_name("report.json")
    file.write_text(json.dumps(report), encoding=encoding)
    return file


def import_report(matrix, report, publish=True, encoding="utf-8"):
    folder = matrix.images_folder if publish else None
    recording.import_report(matrix, matrix.images, saved(matrix, report, encoding), folder)


def import_failure(matrix, report, publish=True):
    with pytest.raises(FailedError, match="That is kept"):
        import_report(matrix, report, publish)


@pytest.mark.parametrize(
    ("change", "level"),
    [
        ({}, "built"),
        ({"tests": None}, "rendered"),
        ({"tests": records.Tests(passed=5, failed=1, skipped=0)}, "rendered"),
        ({"tests": records.Tests(passed=0, failed=0, skipped=5)}, "rendered"),
        ({"audit": records.Audit(verdict="fail", libraries=1), "level": "gpu-tested"}, "rendered"),
    ],
)
def test_a_level_is_earned_by_results(record, change, level):
    assert record.model_copy(update=change).earned_level == level


def test_a_record_says_when_the_recipe_has_changed(matrix, image, record):
    assert standing(matrix) == ("rendered", False, [])
    keep_own(record)
    assert standing(matrix) == ("built", False, [])
    keep_own(record, input_hash="older")
    assert standing(matrix) == ("built", True, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_owners_report_makes_a_gpu_tested_record(matrix, record, published, report, encoding):
    import_report(matrix, report, encoding=encoding)
    stored = json.loads(published.read_text())
    assert (stored["level"], stored["image_id"]) == ("gpu-tested", record.image_id)
    assert [(run["card"], run["driver"]) for run in stored["gpu_runs"]] == [("Tesla K40c", "470.82.01")]


@pytest.mark.parametrize(
    ("change", "code", "reason"),
    [
        ({"device": "cpu", "gpu": None}, 1, "on the CPU"),
        ({"verdict": "fail"}, 1, "contradicts"),
        ({"checks": [{"name": "matmul", "status": "failed"}]}, 1, "contradicts"),
        ({"checks": []}, 1, "failed"),
        ({"checks": [{"name": "x", "status": "passed"}]}, 1, "not the image's"),
        ({"checks": [{"name": "x", "status": "failed"}], "verdict": "fail"}, 1, "not the image's"),
        ({"checks": [{"name": "matmul", "status": "passed"}]}, 1, "not the image's"),
        ({"complete": False}, 1, "only some checks"),
        ({"driver": None}, 1, "no driver"),
        ({"driver": "banana"}, 1, "no driver version"),
        ({"driver": "550.54"}, 1, "runs no card of cc 3.5"),
        ({"driver": "418.39"}, 1, "too old"),
        ({"date": "yesterday"}, 1, "no date"),
        ({"date": "2026-02-30"}, 1, "no date"),
        ({"date": "2999-01-01"}, 1, "future"),
        ({"gpu": {"name": "GeForce RTX 3060", "cc": "8.6"}}, 1, "cc 8.6"),
        ({"gpu": {"name": "GeForce RTX 4090", "cc": "3.5"}}, 1, "has cc 3.5"),
        ({"gpu": K40 | {"name": "Pretend Tesla K40"}}, 1, "on the pretend card"),
        ({"gpu": K40 | {"cc": "3.9"}}, 1, "has cc 3.9"),
        ({"gpu": {"name": "Graphics Device", "cc": "3.9"}}, 1, "has cc 3.9"),
        ({"gpu": K40 | {"name": "K40 | <script>\n# x"}}, 1, "no name"),
        ({"gpu": K40 | {"name": "K40\ud800"}}, 1, "no name"),
        ({"gpu": K40 | {"name": "K" * 500_000}}, 1, "no name"),
        ({"gpu": K40 | {"name": "K" * 1_000_000}}, 2, "over 1 MB"),
        ({"image": {"name": TORCH, "input_hash": "other"}}, 1, "another image"),
        ({"image": {"name": "jax-0.1.0-cc30-debian12", "input_hash": "other"}}, 1, "another image"),
        ({"image": {"name": "cuda-11.8-cc35-debian12", "input_hash": "other"}}, 1, "No record shows"),
        ({"image": {"name": TORCH, "input_hash": "../x"}}, 2, "not a self-test report"),
        ({"format": 2}, 2, "not a self-test report"),
    ],
)
def test_a_report_that_shows_nothing_is_refused(matrix, record, report, change, code, reason):
    keep_own(record)
    with pytest.raises(LegacyGpuError, match=reason) as refusal:
        import_report(matrix, report | change)
    assert refusal.value.exit_code == code
    assert len(str(refusal.value)) < 500
    assert records.read(records.own_file(record.image_id)).gpu_runs == []
    assert not matrix.images_folder.exists()


def test_every_name_that_the_driver_gives_a_kepler_card_is_plausible(matrix, report):
    cards = {(name, str(card.cc)) for card in devices().values() if card.cc.major == 3 for name in card.driver_names}
    assert len(cards) > 50
    for name, cc in cards:
        assert run_of(GpuReport.model_validate(report | {"gpu": {"name": name, "cc": cc}})).card == name


@pytest.mark.parametrize("input_hash", [None, "older"])
def test_the_images_own_checks_must_have_run(matrix, record, report, image, input_hash):
    kept = keep_own(record, input_hash=input_hash or record.input_hash)
    report["image"]["input_hash"] = kept.input_hash
    foreign = checks_of(named(matrix, "tensorflow-2.14.1-cc35-debian12"))
    for checks in (foreign, *(checks_of(image, status, libraries="passed") for status in ("skipped", "unsupported"))):
        with pytest.raises(FailedError, match="checks"):
            import_report(matrix, report | {"checks": checks})
    import_report(matrix, report)
    assert standing(matrix)[0] == "gpu-tested"


def test_an_older_recipe_is_held_to_the_checks_that_its_record_lists(matrix, record, report):
    keep_own(record, input_hash="older", checks={"former": True})
    report["image"]["input_hash"] = "older"
    with pytest.raises(FailedError, match="not the image's"):
        import_report(matrix, report)
    import_report(matrix, report | {"checks": [{"name": "former", "status": "passed"}]})
    assert standing(matrix) == ("gpu-tested", True, [])


def test_an_endless_report_is_refused(matrix):
    result = cli("test", "--import-report", "/dev/zero", "--matrix", matrix.path)
    assert (result.returncode, "over 1 MB" in result.stderr) == (2, True)


@pytest.mark.parametrize("input_hash", [None, "newer"])
def test_an_import_never_replaces_a_newer_record(matrix, record, published, report, input_hash):
    records.write(record.model_copy(update={"input_hash": input_hash or record.input_hash}), published)
    before = published.read_bytes()
    older = keep_own(record, input_hash="older", image_id="sha256:older")
    import_report(matrix, report | {"image": {"name": TORCH, "input_hash": "older"}})
    assert published.read_bytes() == before
    assert records.read(records.own_file(older.image_id)).level == "gpu-tested"


def test_an_import_merges_into_another_build_of_its_recipe(matrix, record, published, report):
    keep_own(record, image_id="sha256:older", size_bytes=2)
    import_report(matrix, report)
    assert records.read(published).model_copy(update={"gpu_runs": [], "level": "built"}) == record


def test_a_failure_withdraws_its_card_and_no_other(matrix, record, published, report, failure):
    import_report(matrix, report)
    import_failure(matrix, failure)
    assert (records.read(published).level, standing(matrix)) == ("built", ("built", False, ["Tesla K40c"]))
    import_report(matrix, report | {"gpu": K80})
    import_report(matrix, report | {"date": "2025-12-31"})
    assert [run.card for run in records.read(published).gpu_runs] == ["Tesla K80"]
    assert standing(matrix) == ("gpu-tested", False, ["Tesla K40c"])

    import_report(matrix, report | {"date": "2026-01-02"})
    import_failure(matrix, failure)
    assert standing(matrix) == ("gpu-tested", False, [])
    assert [len(found) for found in (records.read(published).gpu_runs, records.read(published).gpu_failures)] == [2, 1]


def test_a_failure_in_ones_own_record_outweighs_a_published_pass(matrix, image, record, published, report, failure):
    import_report(matrix, report)
    import_failure(matrix, failure | {"driver": "470.256.02", "complete": False}, publish=False)
    assert (records.read(published).level, standing(matrix)[0]) == ("gpu-tested", "built")
    store.merge(
        record.model_copy(update={"image_id": "sha256:other"}), {}, render(image).input_hash, matrix.images_folder
    )
    assert records.read(published).level == "built"


def test_a_failure_of_an_image_that_nobody_here_built_shows_in_the_list_and_the_catalogue(matrix, failure):
    imported = cli("test", "--import-report", saved(matrix, failure), "--record", "--matrix", matrix.path)
    assert imported.returncode == 1
    told = "Tesla K40c, driver 470.82.01: matmul"
    assert f"legacy/torch:1.13.1-cc35 failed on {told}" in cli("list", "--matrix", matrix.path).stdout
    assert told in catalogue.page(matrix.images, matrix.images_folder)


def test_a_records_text_stays_text(matrix, record, published):
    run = records.GpuRun(card="K40 | <b>`\n# x\x1b", cc="3.5", driver="[a](b)", checks={"*": "failed"})
    records.write(record.model_copy(update={"gpu_failures": [run]}), published)
    assert "`K40 ? ?b???? x?, driver ?a?(b): ?`" in catalogue.page(matrix.images, matrix.images_folder)


def test_publishing_another_build_keeps_the_reports_of_its_recipe(matrix, record, published, report):
    import_report(matrix, report)
    for change, level in (
        ({"image_id": "sha256:b"}, "gpu-tested"),
        ({"image_id": "sha256:c", "input_hash": "c"}, "built"),
    ):
        other = record.model_copy(update=change)
        store.merge(other, {}, other.input_hash, matrix.images_folder)
        assert (records.read(published).image_id, records.read(published).level) == (other.image_id, level)


@pytest.mark.parametrize("change", [{"tests": None}, {"input_hash": "older"}])
def test_an_untested_or_outdated_build_does_not_replace_a_published_record(matrix, image, record, published, change):
    other = record.model_copy(update=change | {"image_id": "sha256:other"})
    store.merge(other, {}, render(image).input_hash, matrix.images_folder)
    assert records.read(published) == record


MERGE = """
import sys
from pathlib import Path
from legacy_gpu.evidence import records, store
blank = records.Record.model_validate_json(sys.argv[1])
print(flush=True), input()
for n in range(15):
    store.merge(blank, {"trials": {f"{sys.argv[2]}{n}": n}, sys.argv[2]: n}, "", Path(sys.argv[3]))
"""


def test_two_runs_at_once_keep_each_others_parts(matrix, record):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", MERGE, record.model_dump_json()]
    both = [subprocess.Popen([*command, name, matrix.images_folder], **pipes) for name in "ab"]
    for process in both:
        process.stdout.readline()
    for process in both:
        process.stdin.write(b"\n")
        process.stdin.close()
    assert [process.wait() for process in both] == [0, 0]
    for file in (records.own_file(record.image_id), records.published_file(matrix.images_folder, record.name)):
        stored = json.loads(file.read_text())
        assert (len(stored["trials"]), stored["a"], stored["b"]) == (30, 14, 14)


def test_a_pretend_run_of_fewer_jobs_keeps_what_the_others_showed(matrix, record, published):
    def keep(kernels, **workloads):
        faults = {name: f"{name} is refused" for name, status in workloads.items() if status == "failed"}
        run = records.PretendRun(driver="470", kernels=kernels, workloads=workloads, faults=faults)
        return store.merge(record, {"pretend_runs": {"3.5": run}}, record.input_hash, matrix.images_folder)

    keep(300, matmul="passed", timm="failed", whisper="failed")
    for kept in keep(100, matmul="passed", timm="passed"), records.read(published):
        run = kept.pretend_runs["3.5"]
        assert run.workloads == {"matmul": "passed", "timm": "passed", "whisper": "failed"}
        assert (run.faults, run.kernels) == ({"whisper": "whisper is refused"}, 300)
    run = keep(200, matmul="passed", timm="passed", whisper="passed").pretend_runs["3.5"]
    assert (run.faults, run.kernels) == ({}, 200)


def test_keys_of_a_later_release_survive_a_merge(record):
    keep_own(record, later=[1])
    store.merge(record, {"size_bytes": 2}, "", None)
    assert json.loads(records.own_file(record.image_id).read_text())["later"] == [1]


DAMAGE = {
    "empty": lambda file, good: file.touch(),
    "dangling link": lambda file, good: file.symlink_to("gone"),
    "endless": lambda file, good: file.symlink_to("/dev/zero"),
    "folder": lambda file, good: file.mkdir(),
    "list": lambda file, good: file.write_text("[]"),
    "deep": lambda file, good: file.write_text("[" * 100_000),
    "later format": lambda file, good: file.write_text('{"format": 2}'),
    "path": lambda file, good: file.write_text(json.dumps(good | {"image_id": "sha256:../../escaped"})),
    "name": lambda file, good: file.write_text(json.dumps(good | {"name": "../escaped"})),
    "nul": lambda file, good: file.write_text(json.dumps(good | {"image_id": "sha256:\0"})),
    "surrogate": lambda file, good: file.write_text(json.dumps(good | {"tag": "\ud800"})),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_record_is_named_once_and_left(matrix, record, report, capsys, damage):
    keep_own(record)
    damaged = [records.own_file("0"), records.published_file(matrix.images_folder, record.name)]
    for file in damaged:
        file.parent.mkdir(parents=True, exist_ok=True)
        DAMAGE[damage](file, record.model_dump())
    before = [file.lstat().st_mtime_ns for file in damaged]
    import_report(matrix, report)
    assert standing(matrix)[0] == "gpu-tested"
    warnings = capsys.readouterr().err
    assert [warnings.count(f"Passing over {file}") for file in damaged] == [1, 1]
    assert ("Upgrade" in warnings) == (damage == "later format")
    assert [file.lstat().st_mtime_ns for file in damaged] == before
    assert not list(matrix.path.parent.rglob("escaped*"))


def test_a_damaged_record_is_set_aside_when_its_image_is_tested_again(record):
    file = records.own_file(record.image_id)
    file.parent.mkdir(parents=True)
    file.write_text("{")
    assert store.merge(record, {}, "", None) == records.read(file)
    assert [aside.read_text() for aside in file.parent.glob("*.unreadable")] == ["{"]


@pytest.mark.parametrize("file", sorted(FORMATS.glob("records-1/*")), ids=lambda file: file.name)
def test_a_record_of_format_1_opens_whole(tmp_path, file):
    records.write(records.read(file), tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == file.read_bytes()


def test_reports_of_format_1_are_imported(matrix):
    """The self-test of commit f74b678 printed both, with stand-ins for the driver and the probe."""
    name = "cuda-11.8-cc35-debian12"
    records.write(records.read(FORMATS / f"records-1/{name}.json"), records.published_file(matrix.images_folder, name))
    import_report(matrix, json.loads((FORMATS / "reports-1/passed.json").read_text()))
    assert standing(matrix, name)[0] == "gpu-tested"
    import_failure(matrix, json.loads((FORMATS / "reports-1/failed.json").read_text()))
    (failure,) = records.read(records.published_file(matrix.images_folder, name)).gpu_failures
    assert standing(matrix, name)[0] == "built"
    assert failure.errors == {"kernel": "no kernel image is available for execution on the device"}
