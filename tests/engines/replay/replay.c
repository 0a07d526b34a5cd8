/* For each line of cases.txt: a tune if it begins with {, or else a row to replay and print. */

#include "carsim.h"

static CarsimRig rig;
static char line[100000];

int main(void) {
    FILE *file = fopen("cases.txt", "r");
    char message[CARSIM_MAX_MESSAGE];
    carsim_init(&rig);
    for (size_t index = 0; index < sizeof CARSIM_BUILT_IN_SURFACES / sizeof(CarsimNamedSurface); index++) {
        const CarsimNamedSurface *s = &CARSIM_BUILT_IN_SURFACES[index];
        carsim_set_surface(&rig, (int)index, s->like, s->grip, s->traction, s->rolling, s->boost);
    }
    while (fgets(line, sizeof line, file)) {
        double row[1000];
        int count = 0;
        if (line[0] == '{') {
            if (!carsim_load_tune(&rig, line, message)) {
                printf("refused: %s\n", message);
            }
            continue;
        }
        for (char *rest = line; *rest != '\n';) {
            row[count++] = strtod(rest, &rest);
        }
        carsim_replay(&rig, row);
        printf("row");
        for (int index = 0; index < count; index++) {
            printf(" %.17g", row[index]);
        }
        printf("\n");
    }
    return 0;
}
