"""The blocks of a lesson that some of its items need, so that they read without the rest."""

import re
from collections.abc import Collection, Iterator, Mapping

from partition_grader.course.compose.outline import Block, Outline

_PICTURE = re.compile(r"\b(?:picture|plot|demo|figure|curve|panel)s?\b", re.IGNORECASE)


def excerpt(lesson: Outline, names: Collection[str], prompts: Mapping[str, str]) -> list[Block]:
    """`prompts` holds the text of questions whose numbers vary, which their cells do not show."""
    kept = {lesson.items[name] for name in names}
    owners = _owners(lesson.blocks)
    while True:
        needed = {
            *(other for block in kept for other in _needs(block, lesson, owners, prompts)),
            *(text for text, its in owners.items() if not kept.isdisjoint(its)),
            *_demos_at_hand(lesson, kept),
        }
        if needed <= kept:
            return [block for block in lesson.blocks if block in kept]
        kept |= needed


def _needs(
    block: Block, lesson: Outline, owners: Mapping[Block, list[Block]], prompts: Mapping[str, str]
) -> Iterator[Block]:
    before = lesson.blocks[: lesson.blocks.index(block)]
    exposition = [b for b in before if b.kind == "text" and b not in owners]
    text = f"{block.text}\n{prompts.get(block.name, '')}"

    sections = {0, block.section, *lesson.builds_on(block.section)}
    names = _names(block.code)
    yield from (b for b in exposition if b.section in sections or names & _defined(b.code))
    # The exercises that it calls, or that its own text builds on.
    mentioned = set(re.findall(r"`(\w+)[`(]", text)) if block.name or block in owners else set()
    yield from (b for b in before if b.kind == "exercise" and b.name in names | mentioned)
    if block.kind == "question":
        yield from (b for b in before if b.name in mentioned)
        demos = [b for b in before if b.kind == "demo" and b.section == block.section]
        yield from demos[-1:] if _PICTURE.search(text) else ()


def _demos_at_hand(lesson: Outline, kept: set[Block]) -> Iterator[Block]:
    """Those that show a kept exercise at work in its own section, or illustrate kept text."""
    exercises = {block.name: block.section for block in kept if block.kind == "exercise"}
    for previous, block in zip(lesson.blocks, lesson.blocks[1:], strict=False):
        if block.kind == "demo" and all(name in exercises for name in block.runs_on):
            beside = any(exercises[name] == block.section for name in block.runs_on)
            if beside or previous in kept and previous.kind == "text":
                yield block


def _owners(blocks: list[Block]) -> dict[Block, list[Block]]:
    """Text that only makes sense beside certain blocks: an exercise's task, a demo's caption."""
    owners: dict[Block, list[Block]] = {}
    for i, block in enumerate(blocks):
        if block.kind != "text" or block.code:
            continue
        after = blocks[i + 1 : i + 2]
        if re.match(r"#{3,} Exercise", block.text):
            named = _names(block.text.partition("\n")[0])
            later = [b for b in blocks[i:] if b.kind == "exercise"]
            owners[block] = [b for b in later if b.name in named] or later[:1]
        elif block.text.startswith("#"):
            continue
        elif i and blocks[i - 1].kind == "demo":
            owners[block] = [blocks[i - 1]]
        elif after and after[0].kind == "demo":
            owners[block] = after
    return owners


def _names(code: str) -> set[str]:
    without_docstrings = re.sub(r'""".*?"""|#[^\n]*', "", code, flags=re.DOTALL)
    return set(re.findall(r"\w+", without_docstrings))


def _defined(code: str) -> set[str]:
    bindings = r"^(?:def|class) (\w+)|^([\w, ]+) *=|^(?:from \S+ )?import (.+)"
    found = re.findall(bindings, code, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(part for parts in found for part in parts))) - {"as"}
