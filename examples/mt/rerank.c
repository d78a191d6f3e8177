/* Chooses a translation at the end of a parse, transfer and generate pipeline.
 *
 * Each transfer output has several realisations. They all go into one list, each with the scores
 * of the steps that led to it, so that a fluent sentence can win over a likelier transfer output.
 *
 *     realrank lm build english.txt --order 2 -o english.lm
 *     realrank model import rerank.weights --lm english.lm -o rerank.model
 *     cc rerank.c $(pkg-config --cflags --libs realrank) -o rerank
 *     ./rerank rerank.model english.lm
 *
 * The pipeline's output is made up. Its source is the Norwegian "Stien følger elva til hytta." */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <realrank.h>

enum { TRANSFERS = 3, MAX_REALISATIONS = 2, MAX_POOLED = TRANSFERS * MAX_REALISATIONS };
enum { PARSE, TRANSFER, GENERATOR, FEATURES };

typedef struct {
    const char *sentence;
    double score;
} realisation;

typedef struct {
    double parse_score, transfer_score;
    size_t count;
    realisation realisations[MAX_REALISATIONS];
} transfer_output;

static const transfer_output PIPELINE_OUTPUT[TRANSFERS] = {
    {-0.2, -0.6, 2, {{"The path accompanies the river to the cabin.", -0.3},
                     {"To the cabin the path accompanies the river.", -2.1}}},
    {-0.2, -1.1, 2, {{"To the hut the trail follows the river.", -1.9},
                     {"The trail follows the river to the hut.", -0.4}}},
    {-1.7, -0.9, 1, {{"The trail follows the hut's river.", -0.5}}},
};

/* The candidates point into `features`. */
typedef struct {
    size_t count;
    realrank_candidate candidates[MAX_POOLED];
    realrank_feature features[MAX_POOLED][FEATURES];
    size_t transfer_of[MAX_POOLED];
} pool;

static realrank_feature feature(const char *name, double value) {
    return (realrank_feature){.name = name, .name_len = strlen(name), .value = value};
}

static void add_realisations(pool *pool, size_t transfer) {
    const transfer_output *output = &PIPELINE_OUTPUT[transfer];
    for (size_t i = 0; i < output->count; i++) {
        const realisation *realisation = &output->realisations[i];
        realrank_feature *features = pool->features[pool->count];
        features[PARSE] = feature("parse", output->parse_score);
        features[TRANSFER] = feature("transfer", output->transfer_score);
        features[GENERATOR] = feature("generator", realisation->score);
        /* For a model of derivations, set .derivation and .derivation_len as well. */
        pool->candidates[pool->count] = (realrank_candidate){
            .string = realisation->sentence,
            .string_len = strlen(realisation->sentence),
            .features = features,
            .feature_count = FEATURES,
        };
        pool->transfer_of[pool->count++] = transfer;
    }
}

static void check(realrank_status status, realrank_error **error) {
    if (status != REALRANK_OK) {
        fprintf(stderr, "rerank: %s\n", realrank_error_message(*error));
        realrank_error_free(*error);
        exit(EXIT_FAILURE);
    }
}

/* A misspelt feature, for one, counts for nothing and shows only here. */
static void show_warnings(const realrank_ranker *ranker) {
    realrank_warning *warning;
    while ((warning = realrank_ranker_next_warning(ranker))) {
        fprintf(stderr, "rerank: warning: %s\n", realrank_warning_message(warning));
        realrank_warning_free(warning);
    }
}

static realrank_ranker *open_ranker(const char *model_path, const char *lm_path) {
    realrank_error *error;
    realrank_model *model;
    realrank_lm *lm;
    realrank_ranker *ranker;
    check(realrank_model_open(model_path, &model, &error), &error);
    check(realrank_lm_open(lm_path, &lm, &error), &error);
    check(realrank_ranker_new(model, &lm, 1, NULL, &ranker, &error), &error);
    realrank_model_free(model);
    realrank_lm_free(lm);
    return ranker;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s MODEL LM\n", argv[0]);
        return EXIT_FAILURE;
    }
    realrank_ranker *ranker = open_ranker(argv[1], argv[2]);
    pool pool = {0};
    for (size_t transfer = 0; transfer < TRANSFERS; transfer++) add_realisations(&pool, transfer);

    realrank_error *error;
    double probabilities[MAX_POOLED];
    size_t order[MAX_POOLED];
    check(realrank_ranker_rank(ranker, pool.candidates, pool.count, sizeof *pool.candidates, NULL,
                               probabilities, order, &error), &error);
    show_warnings(ranker);
    for (size_t place = 0; place < pool.count; place++) {
        size_t i = order[place];
        printf("%5.1f%%  transfer output %zu  %s\n", 100 * probabilities[i],
               pool.transfer_of[i] + 1, pool.candidates[i].string);
    }
    realrank_ranker_free(ranker);
    return EXIT_SUCCESS;
}
