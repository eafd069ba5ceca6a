"""Sort the files of an LMS's download by student."""

import re
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from partition_grader.errors import UserError
from partition_grader.lms import archives
from partition_grader.lms.archives import Member
from partition_grader.lms.names import Label, Lms, Sender, read_label

Labelled = tuple[Label, Member]

# Canvas renames a file that the student has uploaded before: `a.ipynb`, `a-1.ipynb`, `a-2.ipynb`.
_RENAMED = re.compile(r"(?:-\d{1,3})+$")


@dataclass
class Parcel:
    """What one student handed in, under the student's own file names."""

    sender: Sender
    upload: int
    files: list[Member] = field(default_factory=list)
    superseded: list[Member] = field(default_factory=list)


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
    groups: dict[str, list[Labelled]] = defaultdict(list)
    strays = []
    for label, member in labels:
        if label and label.sender.lms == lms and ".." not in label.path.parts:
            groups[label.sender.key].append((label, member))
        else:
            strays.append(str(member.path))
    return Download(lms, [_parcel(group, lesson) for group in groups.values()], strays)


def _parcel(group: list[Labelled], lesson: str) -> Parcel:
    group = sorted(group, key=lambda pair: -pair[0].upload)
    newest = group[0][0]
    parcel = Parcel(newest.sender, newest.upload)
    names = {label.path for label, _ in group}
    taken: set[PurePosixPath] = set()
    for label, member in group:
        path = _own_name(label.path, lesson, names) if label.upload else label.path
        older = label.upload and path in taken
        (parcel.superseded if older else parcel.files).append(replace(member, path=path))
        taken.add(path)
    return parcel


def _own_name(path: PurePosixPath, lesson: str, names: set[PurePosixPath]) -> PurePosixPath:
    """Undo Canvas's renaming where it is sure: `part-1.ipynb` may be the student's own choice."""
    plain = PurePosixPath(_RENAMED.sub("", path.stem) + path.suffix)
    return plain if plain.stem == lesson or plain.suffix == ".py" or plain in names else path
