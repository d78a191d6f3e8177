/* Prints the C caller's CPU time, in the form that README.md gives. */
#include <math.h>
#include <time.h>

#include "../../tests/bindings/items.h"

enum { PASSES = 30 };

static double cpu_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

int main(int argc, char **argv) {
    if (argc != 3) fail("usage", "caller MODEL ITEMS");
    realrank_error *error;
    realrank_model *model;
    realrank_ranker *ranker;
    check(realrank_model_open(argv[1], &model, &error), &error);
    check(realrank_ranker_new(model, NULL, 0, NULL, &ranker, &error), &error);
    item_list list = read_items(argv[2]);
    size_t total = 0;
    for (size_t i = 0; i < list.count; i++) total += list.items[i].count;
    double *scores = resized(NULL, total, sizeof *scores);
    double *probabilities = resized(NULL, total, sizeof *probabilities);
    size_t *order = resized(NULL, total, sizeof *order);

    double fastest = INFINITY;
    for (int pass = 0; pass < PASSES; pass++) {
        double start = cpu_microseconds();
        for (const item *item = list.items; item < list.items + list.count; item++) {
            check(realrank_ranker_rank(ranker, item->candidates, item->count,
                                       sizeof *item->candidates, scores, probabilities, order,
                                       &error), &error);
        }
        fastest = fmin(fastest, cpu_microseconds() - start);
    }
    printf("%.4f 0\n", fastest / total);
    realrank_ranker_free(ranker);
    realrank_model_free(model);
    return EXIT_SUCCESS;
}
