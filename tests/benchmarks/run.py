"""Run every benchmark, or the ones named: python tests/benchmarks/run.py [window launch ...]"""

import importlib
import os
import subprocess
import sys
from pathlib import Path


def report(name):
    if name != "engine":  # as the application sets it; the plain loop may use every core
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    missed = False
    for figure in importlib.import_module(f"bench_{name}").measure():
        bounds = [
            f"{word} {bound:g}"
            for word, bound in (("must", figure.must), ("aim", figure.aim))
            if bound
        ]
        verdict = (
            "MISSED"
            if not figure.meets(figure.must)
            else ""
            if figure.meets(figure.aim)
            else "short of the aim"
        )
        print(
            f"{figure.name:<72}{figure.value:>9.3g} {figure.unit:<7}",
            f"{', '.join(bounds):<20}{verdict}",
            flush=True,
        )
        missed |= not figure.meets(figure.must)
    return missed


def main(names):
    if len(names) == 1:
        return report(names[0])
    names = names or sorted(
        path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
    )
    # A process each, so that one's memory and caches do not colour the next.
    return max(subprocess.call([sys.executable, __file__, name]) for name in names)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
