/* Prints the score of each candidate in a table of items, one a line. */
#include "../bindings/items.h"

int main(int argc, char **argv) {
    if (argc != 3) fail("usage", "score_table MODEL ITEMS");
    realrank_error *error;
    realrank_model *model;
    realrank_ranker *ranker;
    check(realrank_model_open(argv[1], &model, &error), &error);
    check(realrank_ranker_new(model, NULL, 0, NULL, &ranker, &error), &error);
    item_list list = read_items(argv[2]);
    double *scores = NULL;
    for (item *one = list.items; one < list.items + list.count; one++) {
        scores = resized(scores, one->count, sizeof *scores);
        check(realrank_ranker_rank(ranker, one->candidates, one->count, sizeof *one->candidates,
                                   scores, NULL, NULL, &error), &error);
        for (size_t i = 0; i < one->count; i++) printf("%.17g\n", scores[i]);
    }
    return EXIT_SUCCESS;
}
