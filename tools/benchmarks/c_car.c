/* A slalom in the example's world, for c_car.py to time. */

#include "world.h"

static CarsimRig rig;
static World world;

bool prepare(const char *tune) {
    const CarsimVec3 a = {-900, 0, -900}, b = {-900, 0, 900}, c = {900, 0, 900}, d = {900, 0, -900};
    world.count = 0;
    add_triangle(&world, a, b, c);
    add_triangle(&world, a, c, d);
    carsim_init(&rig);
    return load_tune_file(&rig, tune);
}

void drive(int ticks) {
    CarsimHostBody body;
    start_car(&rig, &body, 120.0, CARSIM_GRAVITY);
    body.velocity.z = 20.0;
    rig.inputs.throttle = 0.3;
    for (int tick = 0; tick < ticks; tick++) {
        rig.inputs.steer = 0.5 * sin(CARSIM_TAU * tick / 300.0);
        carsim_step(&rig, &body, cast_ray, &world);
        move_body(&body);
    }
}
