"""From a suite and an answer to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from .calls import UNFINISHED, Answers, Fault
from .cases import ARGUMENTS, FRESH, SHAPES, Suite
from .hints import Cause, Evidence, diagnose, listed
from .optional import optional
from .precision import COST, FLOAT32, PRECISION, is_float32, with_room_for_rounding
from .stand_ins import OWN_OPTIONS
from .trials import Progress, Trial, is_fatal, run_briefly, run_cases, varies

SIDE_ASPECTS = (SHAPES, FRESH, ARGUMENTS)
_WORKED = "The worked solution is in use. Write your own, and run its cell to have it checked."
_OWN_OPTIONS = (
    "It calls an earlier answer that fails, with parameters that a correct one does not have."
)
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
    unfinished: str = ""  # why the judging was cut short, so that the score proves nothing
    worked: bool = False  # other answers get the worked one, which `solution` has put in place
    given: Sequence[str] = ()  # earlier exercises that were replaced by correct ones
    calls: Sequence[str] = ()  # other exercises that the answer relies on

    @property
    def hint(self) -> str | None:
        return self.cause.hint if self.cause else None


def judge(
    suite: Suite,
    answers: Answers,
    progress: Progress | None = None,
    practice: Callable[[], Suite] | None = None,
    hints: bool = True,
) -> Verdict:
    """Judge one answer. A suite with no known mistakes takes its hints from `practice`."""
    definition = answers.describe(suite.name)
    worked = definition.state == "worked"
    calls = [name for name in definition.uses if name in suite.siblings]
    blank = Verdict(suite.name, "unanswered", 0.0, suite.max_score, worked=worked)
    if definition.state == "missing":
        if definition.fault:
            return _broken(blank, definition.fault)
        return replace(blank, note=f"`{suite.name}` is not defined. Has its cell been run?")

    made = list(run_briefly(suite, answers, progress))
    trials = [trial for trial in made if trial]
    unreached = {name for case in suite.cases[len(made) :] for name in case.aspects}
    faults = [trial.outcome.fault for trial in trials]
    if all(f and f.kind == "stub" and f.origin not in suite.siblings for f in faults):
        if definition.fault:
            return _broken(blank, definition.fault)
        return replace(blank, note=_WORKED if worked else "")

    aspects = _aspects(suite, trials, unreached)
    rough = with_room_for_rounding(trials, suite.credits)
    if FRESH in aspects:  # with no points at stake it is only shown, as a hint is
        matters = hints or bool(rough) or _score(suite, aspects) > 0
        aspects[FRESH] = matters and not is_fatal(trials[-1].outcome) and varies(suite, answers)
    verdict = replace(blank, status="passed", score=_score(suite, aspects), aspects=aspects)
    if all(aspects.values()):
        ignores_rng = suite.replay and not any(trial.outcome.used_rng for trial in trials)
        return replace(verdict, note=_UNUSED_RNG if ignores_rng else "")
    if rough:
        verdict, trials = _allowing_for_rounding(suite, verdict, trials, rough, unreached)
    verdict = replace(verdict, status="failed", calls=calls)
    if definition.fault:  # what was judged is an earlier draft, whose faults no longer matter
        return _broken(verdict, definition.fault)
    lost = {name for name, right in verdict.aspects.items() if not right}
    failed = [c for c in suite.credits if c.name in lost or any(t.fails(c) for t in trials)]
    uses_options = any(f and f.origin == OWN_OPTIONS for f in faults)
    evidence = Evidence(suite, trials, failed, answers, practice)
    verdict = replace(verdict, example=optional(lambda: evidence.smallest, None))
    if hints:
        whole = optional(lambda: _in_full(evidence, made), evidence)
        cause = verdict.cause or optional(lambda: diagnose(whole), None)
        verdict = replace(verdict, cause=cause, note=optional(lambda: _right_parts(whole), ""))
    return replace(
        verdict,
        parameters=suite.parameters,
        missing_package=next((f.origin for f in faults if f and f.kind == "import"), ""),
        unfinished=_unfinished(faults[-1]) or _OWN_OPTIONS * uses_options,
    )


def _in_full(e: Evidence, made: Sequence[Trial | None]) -> Evidence:
    """Hints need whole cases. The practice ones will do, and are run for their mistakes anyway."""
    is_brief = any(case.glance for case in e.suite.cases)
    if not (is_brief and e.wrong) or is_fatal(e.trials[-1].outcome):
        return e
    if e.known is not e and e.known.wrong and not is_fatal(e.known.trials[-1].outcome):
        side = [credit for credit in e.failed if credit.name in SIDE_ASPECTS]
        return replace(e.known, failed=[*e.known.failed, *side])
    trials = list(run_cases(e.suite, e.answers, made))
    return replace(e, trials=trials, practice=None)


def _allowing_for_rounding(
    suite: Suite, verdict: Verdict, trials: list[Trial], rough: list[Trial], unreached: set[str]
) -> tuple[Verdict, list[Trial]]:
    """The verdict at float32's precision if that is better, and the trials that explain it."""
    aspects = verdict.aspects | _by_cases(suite, rough, unreached)
    score = round(_score(suite, aspects) - COST * suite.max_score, 6)
    if score > verdict.score:
        verdict = replace(verdict, score=score, aspects=aspects | {PRECISION: False})
    if all(aspects.values()):
        return replace(verdict, cause=FLOAT32 if is_float32(trials) else None), trials
    return verdict, rough if PRECISION in verdict.aspects else trials


def _unfinished(fault: Fault | None) -> str:
    return fault.message if fault and fault.origin == UNFINISHED else ""


def _broken(verdict: Verdict, fault: Fault) -> Verdict:
    package = fault.origin if fault.kind == "import" else ""
    hint = f"The cell that defines `{verdict.name}` did not run. What does the error point at?"
    cause = Cause("cell did not run", hint)
    verdict = replace(verdict, status="failed", fault=fault, cause=cause)
    return replace(verdict, missing_package=package, unfinished=_unfinished(fault))


def _by_cases(suite: Suite, trials: list[Trial], unreached: set[str]) -> dict[str, bool]:
    wrong = [trial for trial in trials if trial.wrong]
    return {
        credit.name: credit.name not in unreached and not any(t.fails(credit) for t in wrong)
        for credit in suite.credits
        if credit.name not in SIDE_ASPECTS
    }


def _aspects(suite: Suite, trials: list[Trial], unreached: set[str]) -> dict[str, bool]:
    aspects = {credit.name: True for credit in suite.credits} | _by_cases(suite, trials, unreached)
    outcomes = [trial.outcome for trial in trials]
    aspects[SHAPES] = any(o.parts for o in outcomes) and not any(t.misshapen for t in trials)
    aspects[ARGUMENTS] = not any(outcome.changed for outcome in outcomes)
    return aspects


def _score(suite: Suite, aspects: dict[str, bool]) -> float:
    passed = [credit for credit in suite.credits if aspects[credit.name]]
    # Zeros have the right shape and harm no argument, so those points need a right value first.
    if all(credit.name in SIDE_ASPECTS for credit in passed):
        return 0.0
    return float(sum(credit.points for credit in passed))


def _right_parts(e: Evidence) -> str:
    if not e.has_numbers:
        return ""
    wrong = {check.probe.part for trial in e.trials for check, _ in trial.missed}
    names = list(e.trials[0].case.shapes)
    good, bad = [n for n in names if n not in wrong], [n for n in names if n in wrong]
    return f"{_are(good)} right, {_are(bad)} not." if good and bad else ""


def _are(names: list[str]) -> str:
    return f"{listed(names)} {'is' if len(names) == 1 else 'are'}"
