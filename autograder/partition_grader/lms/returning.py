"""The name under which Canvas or Moodle hands a file in a zip to its student."""

from partition_grader.errors import UserError
from partition_grader.lms.names import ANONYMOUS
from partition_grader.lms.people import Entry, Person


def return_name(person: Person, file: str) -> str:
    """Raises UserError, with the cause, if no name is sure to reach this person alone."""
    entry = person.entry
    if entry is None:
        return f"{person.id}/{file}"
    if entry.lms == "moodle":  # it splits at underscores, and takes the second part for the number
        _refuse_group(entry)
        name = entry.name.replace("_", " ").lstrip(".~")
        return f"{name}_{entry.key}_assignsubmission_file_{file}"
    name = entry.name if entry.name.isalpha() else "student"  # digits would pass for the user id
    who = entry.key if entry.key.startswith(ANONYMOUS) else f"{name}_{entry.key}"
    return f"{who}_{entry.upload}_{file}"


def _refuse_group(entry: Entry) -> None:
    if entry.group or entry.key == "0":
        raise UserError(
            "This is a group's work. Some versions of Moodle would hand its page to the student "
            "who has the group's number, so attach it on Moodle's grading page."
        )
    if entry.group is None:  # a download names a group just as it does a student
        raise UserError(
            "Run `partition-lab export moodle` first. Only the worksheet tells a student from a "
            "group, whose page Moodle could hand to someone else."
        )
