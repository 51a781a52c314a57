"""Coverage-guided fuzzing of one parser, with atheris: python -m benchmarks.fuzz TARGET [SECONDS]"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ddg_worker"]):
    from tests.fuzz.targets import SEEDS

if __name__ == "__main__":
    targets = {target.__name__: target for target in SEEDS}
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(f"{__doc__}\nTargets: {', '.join(targets)}")
    target, folder = targets[sys.argv[1]], Path(tempfile.mkdtemp(prefix="ddg-fuzz-"))
    for number, seed in enumerate(SEEDS[target]):
        (folder / f"seed-{number}").write_bytes(seed)
    limits = [f"-max_total_time={(sys.argv[2:] or ['60'])[0]}", "-timeout=10", "-max_len=4096", "-seed=1"]
    atheris.Setup([sys.argv[0], str(folder), f"-artifact_prefix={folder}/", *limits], target)
    atheris.Fuzz()
