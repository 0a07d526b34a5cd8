/* Drives the reference traces again, and compares the figures with carsim's: check [HZ] */

#include "world.h"

#define MAX_CHANGES 64
#define MAX_NUMBERS 18

enum { END_ERROR_M, TOP_SPEED_MPS, DRIFT_DEG, AIR_S, HEIGHT_M, UPRIGHT, FIGURES };

static const char *const FIGURE_NAMES[FIGURES] = {
    "end_error_m", "top_speed_mps", "drift_deg", "air_s", "height_m", "upright",
};
static const char *const TRACES[] = {"slalom", "drift", "braking", "jump", "boost", "loop"};
/** The number of traces that every car has. */
#define USUAL_TRACES 4

typedef struct Trace {
    double seconds, gravity;
    /** A tolerance of 0 means that the figure is not checked. */
    double expected[FIGURES], tolerance[FIGURES];
    double change_s[MAX_CHANGES];
    CarsimInputs inputs[MAX_CHANGES];
    int changes;
    CarsimVec3 end;
    World world;
} Trace;

static CarsimRig rig;
static Trace trace;

static CarsimVec3 point_at(const double *numbers) {
    return carsim_vec3(numbers[0], numbers[1], numbers[2]);
}

static void read_line(char *line) {
    char word[32] = "", name[32], *rest = line + strcspn(line, " ");
    double n[MAX_NUMBERS];
    sscanf(line, "%31s", word);
    for (int index = 0; index < MAX_NUMBERS; index++) {
        n[index] = strtod(rest, &rest);
    }
    if (strcmp(word, "seconds") == 0) {
        trace.seconds = n[0];
    } else if (strcmp(word, "gravity") == 0) {
        trace.gravity = n[0];
    } else if (strcmp(word, "path") == 0) {
        trace.end = point_at(n + 1);
    } else if (strcmp(word, "triangle") == 0) {
        Triangle *made = add_triangle(&trace.world, point_at(n), point_at(n + 3), point_at(n + 6));
        for (int corner = 0; corner < 3; corner++) {
            made->normals[corner] = point_at(n + 9 + 3 * corner);
        }
    } else if (strcmp(word, "controls") == 0 && trace.changes < MAX_CHANGES) {
        const CarsimInputs inputs = {n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9]};
        trace.change_s[trace.changes] = n[0];
        trace.inputs[trace.changes++] = inputs;
    } else if (sscanf(line, "figure %31s %lf %lf", name, &n[0], &n[1]) == 3) {
        for (int figure = 0; figure < FIGURES; figure++) {
            if (strcmp(name, FIGURE_NAMES[figure]) == 0) {
                trace.expected[figure] = n[0];
                trace.tolerance[figure] = n[1];
            }
        }
    }
}

static bool read_trace(const char *name) {
    char text[512];
    snprintf(text, sizeof text, "traces/%s.txt", name);
    FILE *file = fopen(text, "r");
    if (!file) {
        return false;
    }
    memset(&trace, 0, sizeof trace);
    while (fgets(text, sizeof text, file)) {
        read_line(text);
    }
    fclose(file);
    return true;
}

static void drive(double hz, double *figures) {
    const CarsimState *car = &rig.car;
    CarsimHostBody body;
    start_car(&rig, &body, hz, trace.gravity);
    for (int step = 0, change = 0; step + 0.5 < trace.seconds * hz; step++) {
        if (change < trace.changes && step + 0.5 > trace.change_s[change] * hz) {
            rig.inputs = trace.inputs[change++];
        }
        carsim_step(&rig, &body, cast_ray, &trace.world);
        move_body(&body);
        figures[TOP_SPEED_MPS] = fmax(figures[TOP_SPEED_MPS], car->speed_mps);
        if (car->speed_mps > 2.0) {
            figures[DRIFT_DEG] = fmax(figures[DRIFT_DEG], fabs(car->slip_deg));
        }
        figures[AIR_S] = fmax(figures[AIR_S], car->jump_s);
        figures[HEIGHT_M] = fmax(figures[HEIGHT_M], body.position.y);
    }
    const double x = body.orientation[0], z = body.orientation[2];
    figures[UPRIGHT] = 1.0 - 2.0 * (x * x + z * z);
    figures[END_ERROR_M] = carsim_length(carsim_sub(body.position, trace.end));
}

int main(int argc, char **argv) {
    const double hz = argc > 1 ? atof(argv[1]) : 60.0;
    int failed = 0;
    if (!(hz >= 10.0 && hz <= 10000.0)) {
        fprintf(stderr, "The rate must be from 10 to 10000 Hz.\n");
        return 2;
    }
    carsim_init(&rig);
    if (!load_tune_file(&rig, "traces/tune.json")) {
        return 2;
    }
    for (size_t index = 0; index < sizeof TRACES / sizeof TRACES[0]; index++) {
        double figures[FIGURES] = {0.0};
        if (!read_trace(TRACES[index])) {
            if (index >= USUAL_TRACES) {
                continue;
            }
            fprintf(stderr, "traces/%s.txt is missing. Export again.\n", TRACES[index]);
            return 2;
        }
        drive(hz, figures);
        for (int figure = 0; figure < FIGURES; figure++) {
            const double expected = trace.expected[figure], tolerance = trace.tolerance[figure];
            if (tolerance > 0.0) {
                const bool is_good = fabs(figures[figure] - expected) <= tolerance;
                failed += !is_good;
                printf(
                    "%-4s %-8s %-14s %9.3f, expected %.3f +- %.3f\n", is_good ? "ok" : "FAIL",
                    TRACES[index], FIGURE_NAMES[figure], figures[figure], expected, tolerance
                );
            }
        }
    }
    return failed > 0;
}
