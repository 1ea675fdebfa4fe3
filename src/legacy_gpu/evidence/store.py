"""Finds and merges records: the user's own, one for each built image, and the published ones under images/.

Throughout, `current` is the input hash of today's recipe.
"""

import fcntl
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from legacy_gpu import console, paths
from legacy_gpu.evidence import records, runs
from legacy_gpu.evidence.records import GpuRun, Level, Record


@dataclass(frozen=True, kw_only=True)
class Standing:
    level: Level
    recipe_changed: bool
    failures: list[GpuRun]


@contextmanager
def _locked() -> Iterator[None]:
    paths.state().mkdir(parents=True, exist_ok=True)
    with paths.state("records.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _own(name: str) -> list[Record]:
    found = map(records.read, sorted(paths.state("records").glob("*.json")))
    return [record for record in found if record and record.name == name]


def _is_of(record: Record, input_hash: str) -> bool:
    """An image without a hash is of no recipe."""
    return record.input_hash == input_hash != ""


def _with_runs_of(record: Record, others: list[Record]) -> Record:
    """Owners' reports hold for the recipe, whoever builds it again."""
    return runs.pooled(record, (other for other in others if _is_of(other, record.input_hash)))


def _known(images_folder: Path, name: str) -> list[Record]:
    published = records.read(records.published_file(images_folder, name))
    found = _own(name) + ([published] if published and published.name == name else [])
    return [_with_runs_of(record, found) for record in found]


def _rank(record: Record, current: str) -> tuple[bool, bool, int, str]:
    level = records.LEVELS.index(record.earned_level)
    return level > 0, record.input_hash == current, level, record.tests.date if record.tests else ""


def standing(images_folder: Path, name: str, current: str) -> Standing:
    """From the record that shows most. Today's recipe comes first, and its failures always show."""
    known = _known(images_folder, name)
    best = max(known, key=lambda record: _rank(record, current), default=None)
    if not best:
        return Standing(level="rendered", recipe_changed=False, failures=[])
    todays = [record for record in known if record.input_hash == current]
    return Standing(
        level=best.earned_level,
        recipe_changed=best.earned_level != "rendered" and best.input_hash != current,
        failures=runs.open_failures(runs.pooled(best, todays)),
    )


def passed_applications(images_folder: Path, name: str) -> set[str]:
    """Those whose latest trial of each kind has passed on this image. Of one day's trials, a failure counts."""
    trials = [pair for record in _known(images_folder, name) for pair in (record.applications or {}).items()]
    latest = dict(sorted(trials, key=lambda pair: (pair[1].date, not pair[1].passed)))
    verdicts = {(kind.partition(" on ")[0], trial.passed) for kind, trial in latest.items()}
    return {application for application, _ in verdicts if (application, False) not in verdicts}


def of_recipe(images_folder: Path, name: str, input_hash: str, current: str) -> Record | None:
    matching = [record for record in _known(images_folder, name) if _is_of(record, input_hash)]
    return max(matching, key=lambda record: _rank(record, current), default=None)


def _with_parts(record: Record, parts: Mapping[str, object]) -> Record:
    data = record.model_dump(exclude_none=True)
    for name, part in parts.items():
        earlier = data.get(name)
        data[name] = earlier | part if isinstance(earlier, dict) and isinstance(part, dict) else part
    joined = Record.model_validate(data)
    if record.pretend_runs and joined.pretend_runs:
        joined.pretend_runs |= {cc: joined.pretend_runs[cc].after(run) for cc, run in record.pretend_runs.items()}
    return joined


def _write_own(record: Record) -> None:
    file = records.own_file(record.image_id or f"{record.name}-{record.input_hash}")
    if records.is_unreadable(file):
        aside = file.rename(file.with_suffix(f".{time.time_ns()}.unreadable"))
        console.say(f"{file} is now {aside.name}, and a new record takes its place.", stderr=True)
    records.write(record, file)


def _why_it_stays(published: Record, record: Record, current: str) -> str | None:
    if _is_of(published, record.input_hash):
        return "this build has not been tested" if published.tests and not record.tests else None
    if record.input_hash == current:
        return None if record.image_id else "no image of today's recipe has been built"
    if published.input_hash == current or published.made_on >= record.made_on:
        return "it is of a newer recipe"
    return None


def _publish(record: Record, images_folder: Path, current: str, *, runs_only: bool) -> None:
    file = records.published_file(images_folder, record.name)
    if records.is_unreadable(file):
        console.say(f"So nothing was recorded in {file.parent}.", stderr=True)
        return
    others, published = _own(record.name), records.read(file)
    if published:
        others.append(published)
        if runs_only and _is_of(published, record.input_hash):
            record = published
        elif record.image_id and published.image_id == record.image_id:
            record = runs.pooled(_with_parts(published, record.model_dump(exclude_none=True)), [published])
        elif reason := _why_it_stays(published, record, current):
            console.say(f"{file} stays, as {reason}.", stderr=True)
            return
    records.write(_with_runs_of(record, others), file)


def merge(blank: Record, parts: Mapping[str, object], current: str, publish_to: Path | None) -> Record:
    """Puts parts into the record as it is on disk by now, or else into the blank one. A dict joins key by key."""
    with _locked():
        record = _with_parts(records.read(records.own_file(blank.image_id)) or blank, parts)
        _write_own(record)
        if publish_to:
            _publish(record, publish_to, current, runs_only=False)
    return record


def add_run(record: Record, run: GpuRun, current: str, publish_to: Path | None) -> Record:
    """Adds the run to every record of that record's recipe, and changes nothing else in them."""
    with _locked():
        own = [
            each
            for each in _own(record.name)
            if each.image_id == record.image_id != "" or _is_of(each, record.input_hash)
        ]
        for each in own or [record]:
            _write_own(runs.added(each, run))
        record = runs.added(record, run)
        if publish_to:
            _publish(record, publish_to, current, runs_only=True)
    return record
