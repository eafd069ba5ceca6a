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

Judge = Callable[[str, bool], Verdict]
"""Takes an exercise's name, and whether to look for a hint, which costs more than a score does."""


@dataclass(frozen=True)
class Attempt:
    verdict: Verdict
    moment: int
    has_hints: bool = True
    ever_calls: frozenset[str] = frozenset()  # the exercises that it relies on at any moment

    @property
    def passed(self) -> bool:
        return self.verdict.status == "passed"


def best_attempts(
    session: Session,
    order: Sequence[str],
    judge: Judge,
    solutions: Solutions,
    wanted: Sequence[str] | None = None,
) -> dict[str, Attempt]:
    """For the `wanted` of a lesson's exercises, which `order` lists. By default, for all."""
    wanted = order if wanted is None else wanted
    search = _Search(session, order, judge, solutions)
    found = search.best(wanted)
    called = {other for attempt in found.values() for other in attempt.ever_calls}
    found |= search.best([name for name in order if name in called and name not in found])
    for name in order:  # in order, since a worker that has had a solution may judge only later ones
        if name in found and not found[name].passed:
            found[name] = search.followed_through(name, found)
    verdicts = {name: attempt.verdict for name, attempt in found.items()}
    return {name: _blamed(found[name], verdicts) for name in wanted}


class _Search:
    def __init__(self, session: Session, order: Sequence[str], judge: Judge, solutions: Solutions):
        self.session, self.order, self.judge, self.solutions = session, order, judge, solutions
        self.moments = dict(zip(order, session.moments(order), strict=True))

    def best(
        self, names: Sequence[str], given: Sequence[str] = (), hints: bool = True
    ) -> dict[str, Attempt]:
        """Over each one's moments, with correct functions in place of the `given` ones."""
        tried: dict[str, list[Attempt]] = {name: [] for name in names}
        for turn in zip_longest(*(dict.fromkeys(self.moments[name]) for name in names)):
            due = [(m, name) for m, name in zip(turn, names, strict=True) if m is not None]
            # The worker starts at the end, and any other moment takes a new one.
            for moment, name in sorted(due, key=lambda pair: pair[0] % END):
                if not any(earlier.passed for earlier in tried[name]):
                    self.session.visit(moment, cells_for(self.solutions, given), given, name)
                    # One that calls a wrong answer will get its hint once that is replaced.
                    used = set(self.session.describe(name).uses) - {name}
                    told = hints and all(tried[x][-1].passed for x in used if tried.get(x))
                    tried[name].append(Attempt(self.judge(name, told), moment, told))
        return {name: _best_of(attempts, self.moments[name]) for name, attempts in tried.items()}

    def followed_through(self, name: str, found: dict[str, Attempt]) -> Attempt:
        """The better of an exercise's own attempt and one with correct earlier exercises."""
        own, earlier = found[name], self.order[: self.order.index(name)]
        replaceable = found.keys() & dict(self.solutions).keys()
        called = [x for x in earlier if x in own.ever_calls and x in replaceable]
        wrong = {x for x in called if not (found[x].passed or found[x].verdict.worked)}
        # One that passed at its check may have been replaced before this one's.
        if given := [x for x in called if x in wrong or found[x].moment != END]:
            helped = self.best([name], given)[name]
            # A later one that passes may make up for the mistake, or be off on this one's inputs.
            if not helped.passed and called[called.index(given[0]) :] != given:
                again = self.best([name], called, hints=False)[name]
                if again.verdict.score > helped.verdict.score:
                    helped = again if again.passed else self.best([name], called)[name]
                    given = called
            if wrong.intersection(own.verdict.calls) or helped.verdict.score > own.verdict.score:
                verdict = credited(own.verdict, helped.verdict, given)
                own = replace(helped if verdict.given else own, verdict=verdict)
        if own.has_hints or own.verdict.status != "failed":
            return own
        self.session.visit(own.moment)
        told, scored = self.judge(name, True), own.verdict
        if told.score == scored.score:  # an answer that is not repeatable keeps its first score
            scored = replace(scored, aspects=told.aspects, example=told.example)
        return Attempt(replace(scored, cause=told.cause, note=told.note), own.moment)


def _blamed(attempt: Attempt, verdicts: dict[str, Verdict]) -> Attempt:
    verdict = attempt.verdict
    failing = [x for x in culprits(verdict, verdicts.get) if x.name not in verdict.given]
    return replace(attempt, verdict=blame(verdict, failing))


def _best_of(attempts: Sequence[Attempt], moments: Sequence[int]) -> Attempt:
    places = {moment: place for place, moment in enumerate(moments)}

    def rank(attempt: Attempt) -> tuple[object, ...]:
        verdict = attempt.verdict
        merit = ("unanswered", "failed", "passed").index(verdict.status)
        # Of equals, the student saw the last check, and no later cell has disturbed it.
        return verdict.score, merit, -places[attempt.moment]

    found = max(attempts, key=rank)
    if found.passed:
        return found
    # An attempt that could not be judged might have been the best.
    package = max(attempt.verdict.missing_package for attempt in attempts)
    unfinished = max(attempt.verdict.unfinished for attempt in attempts)
    verdict = replace(found.verdict, missing_package=package, unfinished=unfinished)
    calls = frozenset(other for attempt in attempts for other in attempt.verdict.calls)
    return replace(found, verdict=verdict, ever_calls=calls)
