/* Drives over a ramp at full throttle, and prints telemetry as CSV: example [tune.json] */

#include "world.h"

#define HZ 60

static CarsimRig rig;
static World world;

/** Adds a strip of ground 40 m wide, between two points given by z and height. */
static void add_strip(double from_z, double from_y, double to_z, double to_y) {
    const CarsimVec3 a = {-20.0, from_y, from_z}, b = {20.0, from_y, from_z};
    const CarsimVec3 c = {20.0, to_y, to_z}, d = {-20.0, to_y, to_z};
    add_triangle(&world, a, c, b);
    add_triangle(&world, a, d, c);
}

int main(int argc, char **argv) {
    CarsimHostBody body;
    carsim_init(&rig);
    if (!load_tune_file(&rig, argc > 1 ? argv[1] : "tune.json")) {
        return 2;
    }
    add_strip(-20.0, 0.0, 2000.0, 0.0);
    add_strip(40.0, 0.0, 48.0, 1.5);
    start_car(&rig, &body, HZ, CARSIM_GRAVITY);

    puts("time_s,z_m,y_m,speed_mps,gear,rpm,grounded,air_s");
    for (int step = 1; step <= 8 * HZ; step++) {
        rig.inputs.throttle = 1.0;
        carsim_step(&rig, &body, cast_ray, &world);
        move_body(&body);
        if (step % (HZ / 4) == 0) {
            const CarsimState *car = &rig.car;
            printf(
                "%.2f,%.2f,%.2f,%.2f,%d,%.0f,%d,%.2f\n", (double)step / HZ, body.position.z,
                body.position.y, car->speed_mps, car->gear, car->rpm, car->grounded, car->air_s
            );
        }
    }
    return 0;
}
