"""Which code is the answer: the one rule behind every score that a worker gives.

An exercise is judged as things stood at its check, and at the end of the notebook. If it loses
points and calls earlier exercises that fail, it is judged with correct ones too. The best counts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from partition_grader.grading.solutions import Solutions, cells_for
from partition_grader.worker import END, Session
from partition_lab.engine.follow_through import blame, credited, culprits
from partition_lab.engine.judge import Verdict


@dataclass(frozen=True)
class Attempt:
    verdict: Verdict
    moment: int
    has_hints: bool = True


def best_attempts(
    session: Session,
    order: Sequence[str],
    judge: Callable[[str, bool], Verdict],
    solutions: Solutions,
    wanted: Sequence[str] | None = None,
) -> dict[str, Attempt]:
    """For the `wanted` of a lesson's exercises, which `order` lists. By default, for all.

    `judge` is told whether to look for a hint, which costs more than the score does.
    """
    wanted = order if wanted is None else wanted
    moments = dict(zip(order, session.moments(order), strict=True))

    def best(names: Sequence[str], given: Sequence[str] = ()) -> dict[str, Attempt]:
        tried: dict[str, list[Attempt]] = {name: [] for name in names}
        for turn in zip_longest(*(moments[name] for name in names)):
            due = [(m, name) for m, name in zip(turn, names, strict=True) if m is not None]
            # The worker starts at the end, and any other moment takes a new one.
            for moment, name in sorted(due, key=lambda pair: pair[0] % END):
                if all(earlier.verdict.status != "passed" for earlier in tried[name]):
                    session.visit(moment, cells_for(solutions, given), given)
                    # One that calls a wrong answer will get its hint once that is replaced.
                    used = set(session.describe(name).uses) - {name}
                    hints = not any(_fails(tried.get(other)) for other in used)
                    tried[name].append(Attempt(judge(name, hints), moment, hints))
        return {name: _best_of(attempts) for name, attempts in tried.items()}

    found = best(wanted)
    called = {other for attempt in found.values() for other in attempt.verdict.calls}
    found |= best([name for name in order if name in called and name not in found])
    verdicts = {name: attempt.verdict for name, attempt in found.items()}
    for at, name in enumerate(order):
        if name not in found:
            continue
        own = verdicts[name]
        wrong = {verdict.name for verdict in culprits(own, verdicts.get)}
        # One that passed at its check may have been replaced before this one's.
        suspects = wrong | {n for n in own.calls if n in found and found[n].moment != END}
        if given := [other for other in order[:at] if other in suspects & dict(solutions).keys()]:
            helped = best([name], given)[name]
            # One that passes may do so by making up for the mistake, and so break once it is gone.
            every = [x for x in order[:at] if x in own.calls and x in dict(solutions)]
            if helped.verdict.status != "passed" and every[every.index(given[0]) :] != given:
                again = best([name], every)[name]
                if again.verdict.score > helped.verdict.score:
                    helped, given = again, every
            if wrong.intersection(given) or helped.verdict.score > own.score:
                verdicts[name] = credited(own, helped.verdict, given)
                found[name] = helped if verdicts[name].given else found[name]
        if own.status == "failed" and not found[name].has_hints:
            session.visit(found[name].moment)
            verdicts[name] = replace(own, cause=judge(name, True).cause)
        failing = culprits(verdicts[name], verdicts.get)
        failing = [other for other in failing if other.name not in verdicts[name].given]
        found[name] = Attempt(blame(verdicts[name], failing), found[name].moment)
    return {name: found[name] for name in wanted}


def _fails(attempts: Sequence[Attempt] | None) -> bool:
    return bool(attempts and attempts[-1].verdict.status != "passed")


def _best_of(attempts: Sequence[Attempt]) -> Attempt:
    def rank(attempt: Attempt) -> tuple[object, ...]:
        verdict = attempt.verdict
        merit = ("unanswered", "failed", "passed").index(verdict.status)
        # Of equals, the student saw the last check, and no later cell has disturbed it.
        return verdict.score, merit, attempt.moment % END

    found = max(attempts, key=rank)
    if found.verdict.status == "passed":
        return found
    # An attempt that could not be judged might have been the best.
    package = max(attempt.verdict.missing_package for attempt in attempts)
    unfinished = max(attempt.verdict.unfinished for attempt in attempts)
    verdict = replace(found.verdict, missing_package=package, unfinished=unfinished)
    return replace(found, verdict=verdict)
