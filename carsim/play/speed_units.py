"""The units in which the player may read a speed."""

from typing import NamedTuple

from carsim.units import KMH_PER_MPS


class SpeedUnit(NamedTuple):
    name: str
    per_mps: float

    def whole(self, speed_mps: float) -> int:
        return round(float(speed_mps) * self.per_mps)

    def words(self, speed_mps: float) -> str:
        return f"{self.whole(speed_mps)} {self.name}"


KMH = SpeedUnit("km/h", KMH_PER_MPS)
MPH = SpeedUnit("mph", 3600 / 1609.344)
SPEED_UNITS = {unit.name: unit for unit in (KMH, MPH)}
