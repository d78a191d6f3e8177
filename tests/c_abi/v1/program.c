/* A caller of the first released ABI. Usage: program FOLDER */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "realrank.h"

#define TEXT(literal) literal, sizeof literal - 1
#define OK(call) do { if (call) exit(fprintf(stderr, "%s\n", realrank_error_message(error))); } while (0)

static realrank_error *error;

static void print(const realrank_ranker *ranker, const realrank_candidate *pair) {
    double scores[2], probabilities[2];
    size_t order[2];
    realrank_explanation *why;
    OK(realrank_ranker_rank(ranker, pair, 2, sizeof *pair, scores, probabilities, order, &error));
    OK(realrank_ranker_explain(ranker, pair, 2, sizeof *pair, order[0], &why, &error));
    printf("scores %.9f %.9f, best %zu at %.6f\n", scores[0], scores[1], order[0], probabilities[order[0]]);
    for (size_t i = 0; i < realrank_explanation_count(why); i++) {
        double value, weight;
        const char *name = realrank_explanation_feature(why, i, NULL, &value, &weight, NULL);
        printf("  %.6f x %.6f  %s\n", value, weight, name);
    }
    realrank_explanation_free(why);
}

int main(int argc, char **argv) {
    if (argc != 2 || chdir(argv[1])) return EXIT_FAILURE;
    realrank_model *model;
    realrank_lm *lm;
    realrank_ranker *ranker;
    OK(realrank_model_open("v1.model", &model, &error));
    OK(realrank_lm_open("v1.lm", &lm, &error));
    OK(realrank_ranker_new(model, &lm, 1, NULL, &ranker, &error));
    realrank_feature transfer = {TEXT("transfer"), -0.75};
    realrank_candidate pair[2] = {
        {TEXT("Bark, blå dogs."), TEXT("(4 s 0 0 3 (2 bark_v1 0 0 1 (\"Bark,\")) (1 dog_n1 0 1 3 (\"blå dogs.\")))"),
         NULL, 0, NULL, 0, -1.0, 1},
        {TEXT("Dogs bark 2 times."), TEXT("(3 s 0 0 2 (1 dog_n1 0 0 1 (\"Dogs\")) (2 bark_v1 0 1 2 (\"bark.\")))"),
         NULL, 0, &transfer, 1, 0.0, 1},
    };
    print(ranker, pair);
    realrank_ranker_free(ranker);
    realrank_model_free(model);

    realrank_list *readings;
    realrank_options *options = realrank_options_new();
    realrank_options_set_lm_weight(options, 0.5);
    OK(realrank_model_open("v1-lfg.model", &model, &error));
    OK(realrank_ranker_new(model, &lm, 1, options, &ranker, &error));
    OK(realrank_list_from_packed_xle(TEXT(
        "fstructure('dogs bark',[],[choice([A1,A2],1)],[],"
        "[cf(1,eq(attr(var(0),'PRED'),semform('bark',2,[var(1)],[]))),"
        "cf(A1,eq(attr(var(0),'SUBJ'),var(1))),cf(A2,eq(attr(var(0),'OBJ'),var(1))),"
        "cf(1,eq(attr(var(1),'PRED'),semform('dog',1,[],[])))],"
        "[cf(1,subtree(9,'S',8,4)),cf(1,phi(9,var(0))),cf(1,subtree(8,'S',-,2)),"
        "cf(1,subtree(2,'N',-,1)),cf(1,phi(2,var(1))),cf(1,subtree(4,'V',-,3)),cf(1,phi(4,var(0))),"
        "cf(1,terminal(1,'dogs',[1])),cf(1,terminal(3,'bark',[3])),"
        "cf(1,surfaceform(1,'dogs',1,5)),cf(1,surfaceform(3,'bark',6,10))])."), &readings, &error));
    OK(realrank_list_candidates(readings, pair, sizeof *pair, &error));
    print(ranker, pair);
    realrank_list_free(readings);
    realrank_ranker_free(ranker);
    realrank_options_free(options);
    realrank_model_free(model);
    realrank_lm_free(lm);
    return EXIT_SUCCESS;
}
