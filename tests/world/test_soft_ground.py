from carsim import Controls, Simulation
from carsim.car.tune import presets


def test_every_preset_gets_going_on_grass_and_sand_and_is_slower_there(read):
    def distances(surface):
        gym = read(f"[[piece]]\ntype = 'plane'\nsize = [2000, 2000]\nsurface = '{surface}'")
        found = {}
        with Simulation(gym, cars=list(presets())) as sim:
            for _ in range(600):
                sim.step(*[Controls(throttle=1)] * len(presets()))
            for name, state in zip(presets(), sim.states, strict=True):
                found[name] = state.distance_m
        return found

    asphalt, grass, sand = map(distances, ("asphalt", "grass", "sand"))
    for name in presets():
        assert 5 < sand[name] < grass[name] < 0.95 * asphalt[name], name
