"""Time every feature: `python -m benchmarks`. Each part also runs on its own."""

import subprocess
import sys

for part in ("commands", "notebooks", "oracles", "reference", "lms", "grading", "pages", "private"):
    print(f"\npython -m benchmarks.{part}", flush=True)
    # A process each, so that no part finds another's imports done or its memory warm.
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
