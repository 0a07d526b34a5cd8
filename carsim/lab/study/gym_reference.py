"""How a study names its gym, and makes sure that every player gets the same one."""

import os
from pathlib import Path

from carsim.errors import InputError
from carsim.files.folders import find_file, is_reserved
from carsim.lab.study.record import Design, Study
from carsim.play import first_release
from carsim.world.gym import Gym
from carsim.world.gym_file import built_in_gyms, built_in_name, load_gym


def gym_reference(gym: Gym, study: Path) -> str:
    """Its built-in name, or its path from the study's folder, so that the two can move together."""
    return built_in_name(gym.files[0]) or _path_from(gym.files[0].resolve(), study)


def gym_of(design: Design, study: Path) -> Gym:
    folder = study.resolve().parent
    gym = load_gym(
        find_file("gym", design.gym, built_in_gyms(), relative_to=folder, where=str(study))
    )
    stored = design.gym_digest
    if not (
        first_release.migrated_digest(stored) == gym.digest
        or stored == first_release.study_digest(gym)
    ):
        raise InputError(
            f'{study}: the gym "{design.gym}" has changed since this study was made, so scores '
            "would not compare. Put the old gym back, or make a new study."
        )
    return gym


def moved(study: Study, source: Path, target: Path) -> Study:
    """The study with its gym's path adjusted, for a file in another folder."""
    if is_reserved("gym", study.design.gym):
        return study
    gym = _path_from(source.resolve().parent / study.design.gym, target)
    return study.model_copy(update={"design": study.design.model_copy(update={"gym": gym})})


def _path_from(file: Path, study: Path) -> str:
    folder = study.resolve().parent
    return Path(os.path.relpath(file, folder) if file.anchor == folder.anchor else file).as_posix()
