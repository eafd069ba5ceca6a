"""Hints for a diagnosis, whose answer is the index of the one sound suspect in a line-up."""

from collections import Counter

from ..probes import Pick
from .evidence import Cause, Evidence
from .matching import known_mistake


def taken_in(e: Evidence) -> Cause | None:
    """A known slip that makes the same picks, or else the bug that is picked most often."""
    checks = [check for trial in e.trials for check in trial.case.checks]
    line_ups = [check.probe.bugs for check in checks if isinstance(check.probe, Pick)]
    if not (line_ups and e.wrong and e.has_numbers):
        return None
    picks = [float(trial.trace.readings[0]) for trial in e.trials]
    if picks == [check.expected + 1 for check in checks]:
        return Cause("counts from 1", "You are always one too high. What is the first index?")
    if any(pick not in range(len(line_ups[0])) for pick in picks):
        hint = "Your result is not always a suspect's index. Is it what you measured, and not who?"
        return Cause("not an index", hint)
    if len(set(picks)) == 1:
        hint = (
            f"You name suspect {picks[0]:.0f} in every line-up, though their order is shuffled. "
            "Does your experiment give each suspect a result of its own?"
        )
        return Cause("always the same suspect", hint)
    if slip := known_mistake(e):
        return slip
    picked = (bugs[int(pick)] for bugs, pick in zip(line_ups, picks, strict=True))
    (name, hint), _ = Counter(tuple(bug) for bug in picked if bug).most_common(1)[0]
    right = len(e.trials) - len(e.wrong)
    besides = "If your plan allows for that already, the slip is in how your code carries it out."
    return Cause(name, f"You are right in {right} of {len(e.trials)} line-ups. {hint} {besides}")
