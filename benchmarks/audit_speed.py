"""Times the audit and `cuobjdump -lelf -lptx` on one library, each as a whole process.

python benchmarks/audit_speed.py LIBRARY [CUOBJDUMP]
"""

import os
import subprocess
import sys
import time

from legacy_gpu import console


def measure(command: list[str]) -> tuple[float, int]:
    """Seconds, and the peak memory in MiB."""
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed, so its time says nothing.")
    return time.monotonic() - started, usage.ru_maxrss // 1024


def main(library: str, cuobjdump: str = "cuobjdump") -> None:
    # cuobjdump goes first only to fill the file cache for both.
    theirs = [cuobjdump, "-lelf", "-lptx", library]
    measure(theirs)
    results = {
        "cuobjdump": measure(theirs),
        "legacy-gpu audit": measure([sys.executable, "-m", "legacy_gpu", "audit", library, "--cc", "3.7", "--json"]),
    }
    console.table(("Tool", "Seconds", "Peak MiB"), [(name, f"{s:.2f}", mib) for name, (s, mib) in results.items()])
    console.say(f"The audit is {results['cuobjdump'][0] / results['legacy-gpu audit'][0]:.1f} times as fast.")


if __name__ == "__main__":
    main(*sys.argv[1:3]) if len(sys.argv) > 1 else sys.exit(__doc__)
