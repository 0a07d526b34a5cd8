"""Joins copies of a study that went to different players."""

from itertools import count
from pathlib import Path

from carsim.car.parameters import PARAMETERS
from carsim.errors import InputError
from carsim.lab.study.participants import same_name
from carsim.lab.study.record import MAX_NAME, MAX_PLAYERS, Design, Participant, Pass, Study
from carsim.play import first_release


def merged(study: Study, other: Study, where: Path) -> Study:
    """`where` is the other's file. Merging a copy twice, or an older one, adds nothing."""
    ours, theirs = _identity(study.design), _identity(other.design)
    differing = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
    if differing:
        raise InputError(
            f"{where}: this is another study: it differs in {', '.join(differing)}. "
            "Only copies of one study merge."
        )
    for player in other.players:
        known = next((each for each in study.players if each.id == player.id), None)
        study = study.having(_joined(known, player, where) if known else _renamed(player, study))
    if len(study.players) > MAX_PLAYERS:
        raise InputError(f"{where}: that makes over {MAX_PLAYERS:,} players. Merge fewer files.")
    return study


def _identity(design: Design) -> dict[str, object]:
    # A gym's path may differ on another machine, so compare its digest.
    return design.model_dump(exclude={"gym_digest"}) | {
        "gym": first_release.migrated_digest(design.gym_digest),
        "base": PARAMETERS.non_defaults(design.base),
    }


def _joined(ours: Participant, theirs: Participant, where: Path) -> Participant:
    shared = list(zip(ours.passes, theirs.passes, strict=False))
    if ours.order != theirs.order or not all(_agree(*pair) for pair in shared):
        raise InputError(
            f'{where}: "{theirs.name}" drove the same pass in two copies, with different results. '
            "Leave one of the copies out."
        )
    passes = [max(pair, key=lambda each: len(each.answers)) for pair in shared]
    passes += max(ours.passes, theirs.passes, key=len)[len(shared) :]
    abandoned = max(ours.abandoned, theirs.abandoned)
    return ours.model_copy(update={"passes": passes, "abandoned": abandoned})


def _agree(one: Pass, other: Pass) -> bool:
    """One of them may have been copied before it was rated."""
    same_drive = (one.score, one.seconds, one.crash) == (other.score, other.seconds, other.crash)
    return same_drive and all(a == b for a, b in zip(one.answers, other.answers, strict=False))


def _renamed(player: Participant, study: Study) -> Participant:
    """Renames a player, so that two people who used the same name stay separate."""
    stem = player.name[: MAX_NAME - 7]
    names = (f"{stem} ({number})" if number > 1 else player.name for number in count(1))
    free = next(n for n in names if not any(same_name(n, each.name) for each in study.players))
    return player.model_copy(update={"name": free})
