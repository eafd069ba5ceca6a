"""From a suite and an answer to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from .calls import Answers, Fault
from .cases import ARGUMENTS, FRESH, SHAPES, KnownMistake, Suite
from .hints import Cause, Evidence, diagnose, listed
from .optional import optional
from .trials import Progress, Trial, is_fatal, run_cases, varies

SIDE_ASPECTS = (SHAPES, FRESH, ARGUMENTS)
_UNUSED_RNG = (
    "You never draw from `rng`. That costs nothing here, but no seed can repeat your runs."
)


@dataclass(frozen=True)
class Verdict:
    name: str
    status: Literal["passed", "failed", "unanswered"]
    score: float
    max_score: float
    aspects: dict[str, bool] = field(default_factory=dict)
    cause: Cause | None = None
    example: Trial | None = None  # the smallest failing case
    parameters: Sequence[str] = ()
    note: str = ""  # what is known beside the example; it never holds a case's numbers
    fault: Fault | None = None  # why the function is not defined
    missing_package: str = ""
    worked: bool = False  # `solution` has put the worked answer in its place
    calls: Sequence[str] = ()  # other exercises that the answer relies on

    @property
    def hint(self) -> str | None:
        return self.cause.hint if self.cause else None


def judge(
    suite: Suite,
    answers: Answers,
    progress: Progress | None = None,
    mistakes: Callable[[], Sequence[KnownMistake]] | None = None,
) -> Verdict:
    """Judge one answer. `mistakes` stands in for the suite's own, and is called only on failure."""
    definition = answers.describe(suite.name)
    blank = Verdict(suite.name, "unanswered", 0.0, suite.max_score)
    if definition.state == "worked":
        note = "The worked solution is in use. Run your own cell again to have it checked."
        return replace(blank, note=note, worked=True)
    if definition.state == "missing":
        if definition.fault:
            return _broken(blank, definition.fault)
        return replace(blank, note=f"`{suite.name}` is not defined. Has its cell been run?")

    trials = list(run_cases(suite, answers, progress))
    faults = [trial.outcome.fault for trial in trials]
    if all(f and f.kind == "stub" and f.origin not in suite.siblings for f in faults):
        return _broken(blank, definition.fault) if definition.fault else blank

    aspects = _aspects(suite, answers, trials)
    verdict = Verdict(suite.name, "passed", _score(suite, aspects), suite.max_score, aspects)
    if all(aspects.values()):
        ignores_rng = suite.replay and not any(trial.outcome.used_rng for trial in trials)
        return replace(verdict, note=_UNUSED_RNG if ignores_rng else "")
    if definition.fault:  # what was judged is an earlier draft, whose faults no longer matter
        return _broken(verdict, definition.fault)
    failed = [credit for credit in suite.credits if not aspects[credit.name]]
    evidence = Evidence(suite, trials, failed, answers)
    return replace(
        verdict,
        status="failed",
        cause=optional(lambda: diagnose(evidence, mistakes or (lambda: suite.mistakes)), None),
        example=optional(lambda: evidence.smallest, None),
        parameters=suite.parameters,
        note=optional(lambda: _right_parts(trials), ""),
        missing_package=next((f.origin for f in faults if f and f.kind == "import"), ""),
        calls=[name for name in definition.uses if name in suite.siblings],
    )


def blame(verdict: Verdict, verdict_of: Callable[[str], Verdict]) -> Verdict:
    """Point a failed answer at the earlier exercises that it calls and that fail themselves."""
    earlier = [verdict_of(name) for name in verdict.calls]
    culprits = [v for v in earlier if v.status != "passed" and not v.worked]
    if not culprits:
        return verdict
    first = culprits[-1]  # the deepest in the chain of calls
    state = "is not answered yet" if first.status == "unanswered" else "fails its own check"
    hint = f"This answer calls `{first.name}`, which {state}. Does it pass once that one does?"
    # While a function that it calls is wrong everywhere, its own symptoms prove nothing.
    if verdict.cause and first.score > 0 and verdict.cause.name != getattr(first.cause, "name", ""):
        return replace(verdict, cause=Cause(verdict.cause.name, f"{verdict.cause.hint} {hint}"))
    return replace(verdict, cause=Cause(f"calls {first.name}", hint))


def _broken(verdict: Verdict, fault: Fault) -> Verdict:
    package = fault.origin if fault.kind == "import" else ""
    hint = f"The cell that defines `{verdict.name}` did not run. What does the error point at?"
    cause = Cause("cell did not run", hint)
    return replace(verdict, status="failed", fault=fault, cause=cause, missing_package=package)


def _aspects(suite: Suite, answers: Answers, trials: list[Trial]) -> dict[str, bool]:
    unreached = {name for case in suite.cases[len(trials) :] for name in case.aspects}
    aspects = {
        credit.name: credit.name not in unreached and not any(t.fails(credit) for t in trials)
        for credit in suite.credits
    }
    outcomes = [trial.outcome for trial in trials]
    aspects[SHAPES] = any(o.parts for o in outcomes) and not any(t.misshapen for t in trials)
    aspects[ARGUMENTS] = not any(outcome.changed for outcome in outcomes)
    if FRESH in aspects:
        aspects[FRESH] = not is_fatal(outcomes[-1]) and varies(suite, answers)
    return aspects


def _score(suite: Suite, aspects: dict[str, bool]) -> float:
    passed = [credit for credit in suite.credits if aspects[credit.name]]
    # Zeros have the right shape and harm no argument, so those points need a right value first.
    if all(credit.name in SIDE_ASPECTS for credit in passed):
        return 0.0
    return float(sum(credit.points for credit in passed))


def _right_parts(trials: list[Trial]) -> str:
    if any(trial.trace.trouble for trial in trials):
        return ""
    wrong = {check.probe.part for trial in trials for check, _ in trial.missed}
    names = list(trials[0].case.shapes)
    good, bad = [n for n in names if n not in wrong], [n for n in names if n in wrong]
    return f"{_are(good)} right, {_are(bad)} not." if good and bad else ""


def _are(names: list[str]) -> str:
    return f"{listed(names)} {'is' if len(names) == 1 else 'are'}"
