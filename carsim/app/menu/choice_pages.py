"""The pages that choose a gym, a car and a sound. A choice shows at once behind the menu."""

import secrets
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from carsim.app.audition.car_sound import CarSound
from carsim.app.menu.menu import Menu
from carsim.app.menu.rows import MenuRow, Page
from carsim.audio.packs.pack import check_loops
from carsim.audio.packs.pack_file import named_packs, read_pack
from carsim.errors import CarsimError
from carsim.files.reading import MAX_TOML_BYTES, read_text, read_toml
from carsim.play.drive_session import DriveSession
from carsim.play.gym_switcher import SEEDS
from carsim.play.notices import Notices

RANDOM_SEEDS = 100_000
"""Few enough to be remembered, and typed after `--seed`."""


class Choices:
    def __init__(
        self, session: DriveSession, sound: CarSound, menu: Menu, notices: Notices
    ) -> None:
        self._session, self._sound, self._menu, self._notices = session, sound, menu, notices
        self._first_pack = sound.live.pack.path

    def gym_page(self) -> Page:
        sim = self._session.sim
        gyms = {path: path.stem for path in self._session.gyms}
        rows = self._listing(gyms, lambda: sim.gym.files[:1], self._session.choose_gym)

        def with_seed() -> list[MenuRow]:
            seed = MenuRow(
                "Seed",
                str(sim.seed),
                "Each is another road, and other bumps. Choose it for one at random.",
                choose=lambda: self._session.choose_seed(secrets.randbelow(RANDOM_SEEDS)),
                turn=lambda way: self._session.choose_seed((sim.seed + way) % SEEDS),
                heading="Variation",
            )
            return [*rows(), seed]

        return Page.of_choices("Gym", with_seed)

    def car_page(self) -> Page:
        editor = self._session.editor
        cars = editor.car_list.labels
        return Page.of_choices("Car", self._listing(cars, self._car_files, editor.choose_car))

    def sound_page(self) -> Page:
        packs = {path.resolve(): name for name, path in named_packs().items()}
        packs.setdefault(self._first_pack, self._first_pack.parent.name)
        rows = self._listing(packs, lambda: (self._sound.live.pack.path,), self._choose_pack)
        return Page.of_choices("Sound", rows)

    def _listing(
        self,
        names: Mapping[Path, str],
        in_use: Callable[[], tuple[Path, ...]],
        choose: Callable[[Path], None],
    ) -> Callable[[], list[MenuRow]]:
        """Choosing what is already in use goes back to the drive."""
        descriptions = {path: _description(path) for path in names}

        def row(path: Path, *, used: bool) -> MenuRow:
            words = f"{descriptions[path]} {'Choose it again to drive.' * used}".strip()
            chosen = self._menu.close if used else partial(choose, path)
            return MenuRow(names[path], "in use" * used, words, chosen, in_use=used)

        def rows() -> list[MenuRow]:
            used = [path.resolve() for path in in_use()]
            return [row(path, used=path in used) for path in names]

        return rows

    def _car_files(self) -> tuple[Path, ...]:
        return tuple(path.resolve() for path in self._session.editor.car.saved.files[:1])

    def _choose_pack(self, path: Path) -> None:
        with self._notices.reporting("sound", "That sound pack won't load."):
            check_loops(pack := read_pack(path))
            self._sound.try_out(pack)
            self._notices.problems.pop("sound", None)


def _description(path: Path) -> str:
    """A file's own, or else its opening comment."""
    try:
        opening = read_text(path, MAX_TOML_BYTES).partition("\n")[0]
        comment = opening.lstrip("# ").strip() if opening.startswith("#") else ""
        return str(read_toml(path).get("description") or comment or f"From {path}.")
    except CarsimError as error:
        return str(error)
