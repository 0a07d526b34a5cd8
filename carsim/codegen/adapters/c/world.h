/*
 * A minimal engine to host the car: static triangles, ray casts and one moving body. y is up. In
 * your game, your own engine replaces this file.
 */

#ifndef WORLD_H
#define WORLD_H

#include "carsim.h"

#define MAX_TRIANGLES 20000
#define MAX_TUNE_BYTES 1000000

typedef struct Triangle {
    /** One corner, the two edges that start there, and their cross product. */
    CarsimVec3 a, ab, ac, face;
    /** The normals at the corners. Smooth normals make a low-poly ramp drive like a curve. */
    CarsimVec3 normals[3];
} Triangle;

typedef struct World {
    Triangle triangles[MAX_TRIANGLES];
    int count;
} World;

/** Adds a triangle with flat normals. The caller may then change them. */
static inline Triangle *add_triangle(World *world, CarsimVec3 a, CarsimVec3 b, CarsimVec3 c) {
    const CarsimVec3 ab = carsim_sub(b, a), ac = carsim_sub(c, a), face = carsim_cross(ab, ac);
    const CarsimVec3 normal = carsim_unit(face);
    const Triangle triangle = {a, ab, ac, face, {normal, normal, normal}};
    if (world->count == MAX_TRIANGLES) {
        fprintf(stderr, "The world has more than %d triangles.\n", MAX_TRIANGLES);
        exit(2);
    }
    world->triangles[world->count] = triangle;
    return &world->triangles[world->count++];
}

/** A CarsimCastRay. It uses the Möller-Trumbore ray-triangle test. */
static inline bool cast_ray(void *context, CarsimProbe *probe) {
    const World *world = (const World *)context;
    const CarsimVec3 ray = carsim_sub(probe->end, probe->start);
    double nearest = 1.0;
    for (int index = 0; index < world->count; index++) {
        const Triangle *triangle = &world->triangles[index];
        const CarsimVec3 offset = carsim_sub(probe->start, triangle->a);
        const double facing = -carsim_dot(ray, triangle->face);
        const double share = carsim_dot(offset, triangle->face) / facing;
        if (!(share >= 0.0 && share < nearest)) {
            continue;
        }
        const CarsimVec3 across = carsim_cross(offset, ray);
        const double u = carsim_dot(triangle->ac, across) / facing;
        const double v = -carsim_dot(triangle->ab, across) / facing;
        if (u >= -1e-9 && v >= -1e-9 && u + v <= 1.0 + 1e-9) {
            CarsimVec3 smooth = carsim_scale(triangle->normals[0], 1.0 - u - v);
            smooth = carsim_along(smooth, triangle->normals[1], u);
            smooth = carsim_along(smooth, triangle->normals[2], v);
            nearest = share;
            probe->point = carsim_along(probe->start, ray, share);
            probe->normal = carsim_scale(carsim_unit(smooth), copysign(1.0, facing));
        }
    }
    return nearest < 1.0;
}

/** The engine's step. A real engine would also collide the hull, and set `touching`. */
static inline void move_body(CarsimHostBody *body) {
    body->position = carsim_along(body->position, body->velocity, body->dt);
    carsim_rotate(body->orientation, carsim_scale(body->spin, body->dt));
}

/** Places the car on the ground at the origin, facing +z. */
static inline void start_car(CarsimRig *rig, CarsimHostBody *body, double hz, double gravity) {
    memset(body, 0, sizeof *body);
    body->dt = 1.0 / hz;
    body->gravity = carsim_vec3(0.0, -gravity, 0.0);
    carsim_place(rig, body, CARSIM_ZERO, carsim_vec3(0.0, 1.0, 0.0), carsim_vec3(0.0, 0.0, 1.0));
}

/** Loads a tune.json. If that fails, prints the reason and returns false. */
static inline bool load_tune_file(CarsimRig *rig, const char *path) {
    static char json[MAX_TUNE_BYTES + 1];
    char message[CARSIM_MAX_MESSAGE] = "The file is too large for a tune.";
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return false;
    }
    const size_t length = fread(json, 1, MAX_TUNE_BYTES, file);
    fclose(file);
    json[length] = '\0';
    if (length < MAX_TUNE_BYTES && carsim_load_tune(rig, json, message)) {
        return true;
    }
    fprintf(stderr, "%s: %s\n", path, message);
    return false;
}

#endif
