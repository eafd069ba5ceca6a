"""Charge a mistake once: an answer that is right given correct earlier ones gets its points."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from .hints import Cause, listed
from .judge import Verdict
from .reach import homes
from .stand_ins import put_in


def culprits(verdict: Verdict, verdict_of: Callable[[str], Verdict | None]) -> list[Verdict]:
    """The exercises that a failed answer calls and that fail themselves, the deepest last."""
    called = filter(None, map(verdict_of, verdict.calls))
    return [other for other in called if other.status != "passed" and not other.worked]


def blame(verdict: Verdict, failing: Sequence[Verdict], promise: str = "") -> Verdict:
    """Point an answer at its culprits, where no correct ones can take their place."""
    if not failing:
        return verdict
    first = failing[-1]
    state = "is not answered yet" if first.status == "unanswered" else "fails its own check"
    hint = f"This answer calls `{first.name}`, which {state}. Does it pass once that one does?"
    verdict = replace(verdict, note=f"{verdict.note} {promise}".strip())
    # While a function that it calls is wrong everywhere, its own symptoms prove nothing.
    if verdict.cause and first.score > 0 and verdict.cause.name != getattr(first.cause, "name", ""):
        return replace(verdict, cause=Cause(verdict.cause.name, f"{verdict.cause.hint} {hint}"))
    return replace(verdict, cause=Cause(f"calls {first.name}", hint))


def credited(own: Verdict, helped: Verdict, given: Sequence[str]) -> Verdict:
    """The better verdict. `helped` had correct functions in place of those in `given`."""
    if helped.score < own.score or helped.status == "unanswered":
        return replace(own, unfinished=own.unfinished or helped.unfinished)
    correct = "a correct " + listed([f"`{name}`" for name in given])
    if helped.status == "passed":
        note = f"This is right given {correct}, so that mistake costs nothing here."
    else:
        note = f"This was judged with {correct}, so what it loses is its own. {helped.note}"
    return replace(helped, note=note.strip(), given=given)


def followed(
    name: str,
    names: dict[str, Any],
    order: Sequence[str],
    judge: Callable[[str], Verdict],
    solutions: Callable[[Sequence[str]], Mapping[str, Any]],
) -> Verdict:
    """The verdict in a live namespace. `order` holds the lesson's exercises."""
    own = judge(name)
    failing = culprits(own, lambda other: judge(other) if other in order else None)
    earlier = [v.name for v in failing if order.index(v.name) < order.index(name)]
    if correct := solutions(earlier) if earlier else {}:
        with _in_place(correct, names):
            own = credited(own, judge(name), list(correct))
    return own if own.given else blame(own, failing)


@contextlib.contextmanager
def _in_place(correct: Mapping[str, Any], names: dict[str, Any]) -> Iterator[None]:
    before = [(home, name, home.get(name)) for name in correct for home in homes(name, names)]
    put_in(correct, names)
    try:
        yield
    finally:
        for home, name, value in before:
            home[name] = value
            if value is None:
                del home[name]
