/* Ranks three realisations of one meaning, and says why the first one won.
 *
 *     cc rank.c $(pkg-config --cflags --libs realrank) -o rank
 *     ./rank starter.model starter.lm
 *     ./rank generation.mem english.arpa lm-weight 0.2
 *
 * The derivations are the LKB's, with the English Resource Grammar of July 2007. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <realrank.h>

enum { COUNT = 3 };

static const char *const GENERATED[COUNT][2] = {
    {"The dog loudly barks at night.",
     "(746 SUBJH 0.0 -1 0 (693 HSPEC 0.0 -1 0 (484 THE_1@d_-_the_le 0.0 -1 -1 (\"the\" -1 -1)) "
     "(692 SING_NOUN_IRULE 0.0 -1 0 (22 DOG_N1@n_-_c_le 0.0 -1 -1 (\"dog\" -1 -1)))) (745 ADJH_I"
     " 0.0 -1 0 (37 LOUDLY_ADV1@av_-_i-vp_le 0.0 -1 -1 (\"loudly\" -1 -1)) (744 HADJ_I_UNS 0.0 "
     "-1 0 (694 THIRD_SG_FIN_VERB_ORULE 0.0 -1 0 (315 BARK_V1@v_-_le 0.0 -1 -1 (\"BARKS\" -1 "
     "-1))) (697 HCOMP 0.0 -1 0 (134 AT_TEMP@p_np_i-tmp_le 0.0 -1 -1 (\"at\" -1 -1)) (696 "
     "PUNCT_PERIOD_ORULE 0.0 -1 0 (63 NIGHT_TIME@n_-_pn-mealtm_le 0.0 -1 -1 (\"NIGHT.\" -1 "
     "-1)))))))"},
    {"The dog barks loudly at night.",
     "(752 SUBJH 0.0 -1 0 (693 HSPEC 0.0 -1 0 (484 THE_1@d_-_the_le 0.0 -1 -1 (\"the\" -1 -1)) "
     "(692 SING_NOUN_IRULE 0.0 -1 0 (22 DOG_N1@n_-_c_le 0.0 -1 -1 (\"dog\" -1 -1)))) (750 "
     "HADJ_I_UNS 0.0 -1 0 (749 HADJ_I_UNS 0.0 -1 0 (694 THIRD_SG_FIN_VERB_ORULE 0.0 -1 0 (315 "
     "BARK_V1@v_-_le 0.0 -1 -1 (\"BARKS\" -1 -1))) (37 LOUDLY_ADV1@av_-_i-vp_le 0.0 -1 -1 "
     "(\"loudly\" -1 -1))) (697 HCOMP 0.0 -1 0 (134 AT_TEMP@p_np_i-tmp_le 0.0 -1 -1 (\"at\" -1 "
     "-1)) (696 PUNCT_PERIOD_ORULE 0.0 -1 0 (63 NIGHT_TIME@n_-_pn-mealtm_le 0.0 -1 -1 "
     "(\"NIGHT.\" -1 -1))))))"},
    {"The dog barks at night loudly.",
     "(751 SUBJH 0.0 -1 0 (693 HSPEC 0.0 -1 0 (484 THE_1@d_-_the_le 0.0 -1 -1 (\"the\" -1 -1)) "
     "(692 SING_NOUN_IRULE 0.0 -1 0 (22 DOG_N1@n_-_c_le 0.0 -1 -1 (\"dog\" -1 -1)))) (748 "
     "HADJ_I_UNS 0.0 -1 0 (747 HADJ_I_UNS 0.0 -1 0 (694 THIRD_SG_FIN_VERB_ORULE 0.0 -1 0 (315 "
     "BARK_V1@v_-_le 0.0 -1 -1 (\"BARKS\" -1 -1))) (701 HCOMP 0.0 -1 0 (134 "
     "AT_TEMP@p_np_i-tmp_le 0.0 -1 -1 (\"at\" -1 -1)) (55 NIGHT_TIME@n_-_pn-mealtm_le 0.0 -1 -1 "
     "(\"night\" -1 -1)))) (703 PUNCT_PERIOD_ORULE 0.0 -1 0 (44 LOUDLY_ADV1@av_-_i-vp_le 0.0 -1 "
     "-1 (\"LOUDLY.\" -1 -1)))))"},
};

static void check(realrank_status status, realrank_error **error) {
    if (status != REALRANK_OK) {
        fprintf(stderr, "rank: %s\n", realrank_error_message(*error));
        realrank_error_free(*error);
        exit(EXIT_FAILURE);
    }
}

static void show_warnings(const realrank_ranker *ranker) {
    realrank_warning *warning;
    while ((warning = realrank_ranker_next_warning(ranker))) {
        fprintf(stderr, "rank: warning: %s\n", realrank_warning_message(warning));
        realrank_warning_free(warning);
    }
}

int main(int argc, char **argv) {
    if (argc < 3 || argc % 2 == 0) {
        fprintf(stderr, "usage: %s MODEL LM [OPTION VALUE]...\n", argv[0]);
        return EXIT_FAILURE;
    }
    realrank_error *error;
    realrank_ranker *ranker;
    realrank_options *options = realrank_options_new();
    check(realrank_options_set(options, "model", argv[1], &error), &error);
    check(realrank_options_set(options, "lm", argv[2], &error), &error);
    for (int i = 3; i < argc; i += 2) {
        check(realrank_options_set(options, argv[i], argv[i + 1], &error), &error);
    }
    check(realrank_ranker_new(NULL, NULL, 0, options, &ranker, &error), &error);
    realrank_options_free(options);
    show_warnings(ranker);

    realrank_candidate candidates[COUNT];
    memset(candidates, 0, sizeof candidates);
    for (size_t i = 0; i < COUNT; i++) {
        candidates[i].string = GENERATED[i][0];
        candidates[i].string_len = strlen(GENERATED[i][0]);
        candidates[i].derivation = GENERATED[i][1];
        candidates[i].derivation_len = strlen(GENERATED[i][1]);
    }

    double scores[COUNT], probabilities[COUNT];
    size_t order[COUNT];
    check(realrank_ranker_rank(ranker, candidates, COUNT, sizeof *candidates, scores,
                               probabilities, order, &error), &error);
    show_warnings(ranker);
    for (size_t place = 0; place < COUNT; place++) {
        size_t i = order[place];
        printf("%5.1f%% %11.6f  %s\n", 100 * probabilities[i], scores[i], GENERATED[i][0]);
    }

    realrank_explanation *why;
    check(realrank_ranker_explain_difference(ranker, candidates, COUNT, sizeof *candidates,
                                             order[0], order[1], &why, &error), &error);
    printf("\nThe winner leads by %.3f, mostly for:\n", realrank_explanation_score(why));
    for (size_t i = 0; i < 3 && i < realrank_explanation_count(why); i++) {
        double contribution;
        const char *name = realrank_explanation_feature(why, i, NULL, NULL, NULL, &contribution);
        printf("%+8.3f  %s\n", contribution, name);
    }
    realrank_explanation_free(why);
    realrank_ranker_free(ranker);
    return EXIT_SUCCESS;
}
