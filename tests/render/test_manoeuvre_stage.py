"""A watched manoeuvre, drawn for real."""

from concurrent.futures import Future

import numpy as np

from carsim.app.tuning.metrics.stage import ManoeuvreStage
from carsim.car.tune import load_tune
from carsim.lab.live.watching import Watching
from carsim.render.overview import Region
from carsim.render.quality import LOW

CASES = (
    ("arcade", "braking_100_m", {"brakes.strength_mps2": 9}),
    ("arcade", "ramp_pitch_deg", {"inertia.pitch": 1}),
    ("truck", "step_tilt_deg", {"grip.roll_lever": 0.1}),
    ("kart", "skidpad_mps2", {"grip.gripping": 6}),
)


class AtOnce:
    def submit_first(self, task, *arguments):
        (future := Future()).set_result(task(*arguments))
        return future


def test_car_and_ghost_are_both_in_the_part_of_the_picture_that_no_panel_covers(renderer):
    screen, stage = renderer.screen, ManoeuvreStage()
    stage.region = Region(0.6, 0.15, 1.0, 0.75)
    for car, metric, changes in CASES:
        saved = load_tune(car).changed({"body.color": "#00ff00"})
        tune = saved.changed(changes)
        watching = Watching(AtOnce(), metric, tune, saved)
        for _ in range(2):
            watching.follow(tune, saved, 0.0)
        stage.show(watching)
        watching.time_s = 0.6 * watching.seconds
        stage.draw(screen.framebuffer, LOW, 5.0)
        pixels = screen.pixels().astype(int)
        paint = pixels[..., 1] > 1.8 * pixels[..., ::2].max(axis=2) + 10
        ghost = pixels.min(axis=2) > 190
        height, width = paint.shape
        free = np.s_[int(0.15 * height) : int(0.75 * height), int(0.6 * width) :]
        assert paint[free].sum() == paint.sum() > 10 and ghost[free].sum() > 20, metric
    stage.release()
