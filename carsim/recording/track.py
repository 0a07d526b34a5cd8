"""The cars on every tick of a block, from its track alone. It needs no physics."""

import math

import numpy as np

from carsim.car.controls import NAMES
from carsim.compiler import Records
from carsim.recording.block import TRACK_STEP, Block, sample_ticks
from carsim.recording.layout import COLUMNS, IS_WHOLE, Layout, field_of
from carsim.sim.state import LapProgress
from carsim.units import TICK_S

_STEPPED = {
    *("takeoff", "jump_s", "jump_m", "landing_mps", "landing_tilt_deg", "turn_rad"),
    *(LapProgress.dtype.names or ()),
}
_BLENDED = ~IS_WHOLE & np.array([field_of(name) not in _STEPPED for name in COLUMNS])
_ANGLES = np.array([name in ("roll_deg", "yaw_deg", "slip_deg") for name in COLUMNS])


def samples(block: Block, layout: Layout) -> Records:
    """(samples, cars), at `sample_ticks`."""
    stored = np.repeat(block.keyframe[None], len(block.track) + 1, axis=0)
    whole = layout.is_whole[layout.tracked]
    stored[1:, :, layout.tracked[whole]] += block.track[..., whole].astype(np.int64)
    floats, columns = stored.view(np.float64), layout.tracked[~whole]
    began, change = floats[0][:, columns], block.track[..., ~whole]
    # A timer that has run out must be 0 again, not what rounding the difference leaves.
    floats[1:, :, columns] = np.where(change == -began.astype(np.float32), 0.0, began + change)
    return layout.records(stored)


def tracked_frames(block: Block, layout: Layout, models: Records) -> Records:
    """(ticks + 1, cars): the keyframe, then the cars after each step."""
    known, at = samples(block, layout), np.array(sample_ticks(block.head.ticks))
    ticks = np.arange(block.head.ticks + 1)
    earlier = np.searchsorted(at, ticks, "right") - 1
    cars, after = known[earlier], known[np.minimum(earlier + 1, len(at) - 1)]
    since = ticks - at[earlier]
    share = since / np.append(np.diff(at), TRACK_STEP)[earlier]
    share = share[:, None] * (cars["placements"] == after["placements"])

    opposed = (cars["orientation"] * after["orientation"]).sum(axis=-1) < 0
    after["orientation"][opposed] *= -1
    values, goal = (part.view(np.float64).reshape(*cars.shape, -1) for part in (cars, after))
    change = np.subtract(goal, values, out=np.zeros_like(values), where=_BLENDED)
    change[..., _ANGLES] = (change[..., _ANGLES] + 180.0) % 360.0 - 180.0
    values[..., _BLENDED] += (change * share[..., None])[..., _BLENDED]
    length = np.linalg.norm(cars["orientation"][1:], axis=-1, keepdims=True)
    cars["orientation"][1:] /= np.maximum(length, 1e-9)

    wheels = cars["wheels"]
    turned = wheels["rim_mps"] * (since * TICK_S)[:, None, None] / models["wheels"]["radius_m"]
    wheels["turn_rad"] = (wheels["turn_rad"] + turned) % math.tau
    cars["tick"] += ticks[:, None]
    for index, name in enumerate(NAMES):
        cars[name][1:] = block.inputs[..., index]
    return cars
