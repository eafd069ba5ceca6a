"""Sort the files of an LMS's download by student."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from partition_grader.errors import UserError
from partition_grader.lms import archives
from partition_grader.lms.archives import Member
from partition_grader.lms.names import Label, Lms, Sender, read_label

Labelled = tuple[Label, Member]

# Canvas renames a file that the student has uploaded before: `a.ipynb`, `a-1.ipynb`, and from the
# ninth on, `a-<uuid>.ipynb`.
_RENAMED = re.compile(r"(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+$")


@dataclass
class Parcel:
    """What one student handed in, under the student's own file names."""

    sender: Sender
    upload: int
    files: list[Member] = field(default_factory=list)
    superseded: list[list[Member]] = field(default_factory=list)  # earlier uploads, oldest first


@dataclass
class Download:
    lms: Lms
    parcels: list[Parcel]
    strays: list[str]


def read_download(path: Path, lesson: str, stack: ExitStack) -> Download:
    members = archives.list_download(path, stack)
    if len(members) == 1 and members[0].is_zip and not read_label(members[0].path):
        members = archives.list_inner(members[0], stack)  # the download, zipped once more
        archives.DOWNLOAD.check(path.name, members)
    labels = [(read_label(member.path), member) for member in members]
    systems = Counter(label.sender.lms for label, _ in labels if label)
    if not systems:
        example = f' It holds names like "{members[0].path}".' if members else " It is empty."
        raise UserError(f"{path.name} is neither a Canvas nor a Moodle download.{example}")
    lms: Lms = "moodle" if "moodle" in systems else "canvas"  # a stray name can look like Canvas's
    ours, strays = [], []
    for label, member in labels:
        if label and label.sender.lms == lms and ".." not in label.path.parts:
            ours.append((label, member))
        else:
            strays.append(str(member.path))
    groups: dict[str, list[Labelled]] = defaultdict(list)
    for label, member in _settle_readings(ours):
        groups[label.sender.key].append((label, member))
    return Download(lms, [_parcel(group, lesson) for group in groups.values()], strays)


def _settle_readings(files: list[Labelled]) -> Iterator[Labelled]:
    """Choose between the two readings of a Canvas name, by what the rest of the download shows."""
    names, sure = defaultdict(set), set()
    for label, _ in files:
        names[label.sender.key].add(label.sender.name)
        if not label.shifted():
            sure.add((label.sender.key, label.sender.name))
    shortest = min((len(key) for key, _ in sure), default=3)
    for label, member in files:
        sender, shifted = label.sender, label.shifted()
        if shifted and (sender.key, sender.name) not in sure:
            # A user has one name, and a group's own number is shorter than the ids of Canvas.
            is_small = len(sender.key) < min(shortest, 3) and shifted.upload >= 100
            if is_small or len(names[sender.key]) > 1:
                label = shifted
            else:
                label = replace(label, sender=replace(sender, other=shifted.sender.key))
        yield label, member


def _parcel(group: list[Labelled], lesson: str) -> Parcel:
    group = sorted(group, key=lambda pair: -pair[0].upload)
    newest, names = group[0][0], {label.path for label, _ in group}
    uploads: dict[int, list[Member]] = defaultdict(list)
    seen: Counter[PurePosixPath] = Counter()
    for label, member in group:
        path = _own_name(label.path, lesson, names) if label.upload else label.path
        uploads[seen[path] if label.upload else 0].append(replace(member, path=path))
        seen[path] += 1
    files, *earlier = uploads.values()
    return Parcel(newest.sender, newest.upload, files, earlier[::-1])


def _own_name(path: PurePosixPath, lesson: str, names: set[PurePosixPath]) -> PurePosixPath:
    """Undo Canvas's renaming where it is sure: `part-1.ipynb` may be the student's own choice."""
    plain = PurePosixPath(_RENAMED.sub("", path.stem) + path.suffix)
    is_uuid = len(path.stem) - len(plain.stem) > 36
    is_sure = is_uuid or plain.stem == lesson or plain.suffix == ".py" or plain in names
    return plain if is_sure and plain.stem else path
