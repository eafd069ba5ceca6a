"""The name under which Canvas or Moodle hands a file in a zip to its student."""

from partition_grader.errors import UserError
from partition_grader.lms.names import ANONYMOUS
from partition_grader.lms.people import Person


def return_name(person: Person, file: str) -> str:
    """Raises UserError, with the cause, if no name is sure to reach this person alone."""
    entry = person.entry
    if entry is None:
        return f"{person.id}/{file}"
    if entry.lms == "moodle":  # it splits at underscores, and takes the second part for the number
        name = entry.name.replace("_", " ").lstrip(".~")
        if entry.key == "0":
            raise UserError("Moodle has no number for its default group.")
        return f"{name}_{entry.key}_assignsubmission_file_{file}"
    name = entry.name if entry.name.isalpha() else "student"  # digits would pass for the user id
    who = entry.key if entry.key.startswith(ANONYMOUS) else f"{name}_{entry.key}"
    return f"{who}_{entry.upload}_{file}"
