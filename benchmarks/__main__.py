"""Time every feature: `python -m benchmarks`. Each part also runs on its own."""

import subprocess
import sys

PARTS = "commands notebooks oracles reference grading hangs pages term private"

for part in PARTS.split():
    print(f"\npython -m benchmarks.{part}", flush=True)
    # A process each, so that no part finds another's imports done or its memory warm.
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
