"""Where an upload that has just arrived stands in a student's history."""

from dataclasses import replace
from typing import Literal

from partition_grader.course.submissions.history import History, Upload

Outcome = Literal["new", "resubmitted", "unchanged", "older", "unclear"]


def receive(one: History, new: Upload) -> tuple[int, Outcome]:
    """Enter the upload, and make it the current one if it is the last. Gives its number too."""
    # The uploads that the LMS gave, as against those that came by hand or by the exchange.
    given = {n: upload for n, upload in one.uploads.items() if upload.source and not upload.undone}
    if any(u.stamp == new.stamp and u.digest != new.digest for u in given.values()):
        new = replace(new, stamp="")  # the table of times was made for another download
    same = [n for n, upload in one.uploads.items() if upload.digest == new.digest]
    number = next((n for n in (one.latest, *given, *same) if n in same), 0) or one.add(new)
    if number == one.latest:
        _renew(one, new, [upload for n, upload in given.items() if n != number])
        return number, "unchanged"
    if number not in given:
        one.uploads[number] = replace(new, stamp=new.stamp or one.uploads[number].stamp)

    here, last = one.uploads.get(one.current), one.uploads.get(one.latest)
    order = _order(new, last, seen=number in given) if last else "newer"
    in_place = here is not None and here.digest == new.digest
    # Only a download that is no older than the rival's can replace or settle that doubt.
    is_freshest = not one.rival or new.zipped >= one.uploads[one.rival].zipped
    if order == "older":
        return number, "unchanged" if in_place else "older"
    if order == "unclear" and (one.rival or not in_place):
        one.uploads[number].zipped = max(new.zipped, one.uploads[number].zipped)
        if is_freshest:
            one.hold(f"Either upload {one.latest} or upload {number} came last.", rival=number)
        return number, "unclear"

    if number in given:
        one.uploads[number] = new
    one.latest, earlier = number, one.current
    if is_freshest:
        one.settle()
    if here and not (in_place or here.source or here.repairs):  # by mail, say, or by the exchange
        if not (here.time and new.time):
            one.hold(f"Upload {earlier} came another way, and may be later than upload {number}.")
        elif new.time < here.time:
            return number, "older"
    one.current = number
    return number, "unchanged" if in_place else "resubmitted" if here else "new"


def _order(new: Upload, last: Upload, seen: bool) -> Literal["newer", "older", "unclear"]:
    """By the surest evidence there is. `seen` says that this very work has come before."""
    if new.attachment and last.attachment and new.attachment != last.attachment:
        return "newer" if new.attachment > last.attachment else "older"
    zipped_before, zipped_after = "" < new.zipped < last.zipped, "" < last.zipped < new.zipped
    if new.time and last.time:
        if new.time > last.time:
            return "unclear" if zipped_before else "newer"
        return "unclear" if zipped_after else "older"
    if zipped_before:
        return "older" if seen else "unclear"
    # Work that comes back is either handed in again, or from an old download.
    return "unclear" if seen else "newer"


def _renew(one: History, new: Upload, others: list[Upload]) -> None:
    """The latest upload has come again, and may bring its time. Repairs to it share that."""
    latest = one.uploads[one.latest]
    if new.attachment < latest.attachment:
        return
    if one.rival and new.zipped > one.uploads[one.rival].zipped:
        one.settle()
    is_stale = any(new.time and other.time and new.time < other.time for other in others)
    is_stale |= bool(latest.stamp) and "" < new.zipped < latest.zipped
    latest.zipped = max(latest.zipped, new.zipped)
    again_and_late = new.attachment > latest.attachment and new.late and not latest.late
    for upload in latest, *(u for u in one.uploads.values() if u.repairs == one.latest):
        if again_and_late:
            upload.stamp, upload.collected = "", new.collected
        if new.stamp and not is_stale:
            upload.stamp, upload.extended = new.stamp, new.extended
        upload.attachment, upload.late = new.attachment, new.late
