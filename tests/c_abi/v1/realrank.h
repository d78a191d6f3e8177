#ifndef REALRANK_H
#define REALRANK_H
#include <stddef.h>
#include <stdint.h>
typedef struct realrank_error realrank_error;
typedef struct realrank_explanation realrank_explanation;
typedef struct realrank_list realrank_list;
typedef struct realrank_lm realrank_lm;
typedef struct realrank_model realrank_model;
typedef struct realrank_options realrank_options;
typedef struct realrank_ranker realrank_ranker;
typedef int32_t realrank_status;
typedef struct {
    const char *name;
    size_t name_len;
    double value;
} realrank_feature;
typedef struct {
    const char *string;
    size_t string_len;
    const char *derivation;
    size_t derivation_len;
    const char *xle;
    size_t xle_len;
    const realrank_feature *features;
    size_t feature_count;
    double base;
    int64_t has_base;
} realrank_candidate;
#define REALRANK_OK 0
#define REALRANK_ERROR_ARGUMENT 1
#define REALRANK_ERROR_IO 2
#define REALRANK_ERROR_SYNTAX 3
#define REALRANK_ERROR_BAD_FILE 4
#define REALRANK_ERROR_MISMATCH 5
#define REALRANK_ERROR_LIMIT 6
#define REALRANK_ERROR_INTERNAL 7
#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
const char *realrank_version(void);
const char *realrank_error_message(const realrank_error *error);
int64_t realrank_error_candidate(const realrank_error *error);
int64_t realrank_error_offset(const realrank_error *error);
void realrank_error_free(realrank_error *error);
realrank_status realrank_ranker_explain(const realrank_ranker *ranker,
                                        const realrank_candidate *candidates,
                                        size_t count,
                                        size_t candidate_size,
                                        size_t index,
                                        realrank_explanation **explanation,
                                        realrank_error **error);
double realrank_explanation_score(const realrank_explanation *explanation);
size_t realrank_explanation_count(const realrank_explanation *explanation);
const char *realrank_explanation_feature(const realrank_explanation *explanation,
                                         size_t index,
                                         size_t *name_len,
                                         double *value,
                                         double *weight,
                                         double *contribution);
void realrank_explanation_free(realrank_explanation *explanation);
realrank_status realrank_list_from_packed_xle(const char *text,
                                              size_t text_len,
                                              realrank_list **list,
                                              realrank_error **error);
realrank_status realrank_list_from_packed_string(const char *text,
                                                 size_t text_len,
                                                 realrank_list **list,
                                                 realrank_error **error);
size_t realrank_list_count(const realrank_list *list);
const char *realrank_list_string(const realrank_list *list, size_t index, size_t *len);
const char *realrank_list_choices(const realrank_list *list, size_t index, size_t *len);
realrank_status realrank_list_candidates(const realrank_list *list,
                                         realrank_candidate *candidates,
                                         size_t candidate_size,
                                         realrank_error **error);
void realrank_list_free(realrank_list *list);
realrank_status realrank_lm_open(const char *path, realrank_lm **lm, realrank_error **error);
realrank_status realrank_lm_from_bytes(const void *bytes,
                                       size_t len,
                                       realrank_lm **lm,
                                       realrank_error **error);
realrank_status realrank_lm_verify(const realrank_lm *lm, realrank_error **error);
realrank_status realrank_lm_log10_prob(const realrank_lm *lm,
                                       const char *text,
                                       size_t text_len,
                                       double *log10_prob,
                                       realrank_error **error);
void realrank_lm_free(realrank_lm *lm);
realrank_status realrank_model_open(const char *path,
                                    realrank_model **model,
                                    realrank_error **error);
realrank_status realrank_model_from_bytes(const void *bytes,
                                          size_t len,
                                          realrank_model **model,
                                          realrank_error **error);
realrank_status realrank_model_verify(const realrank_model *model, realrank_error **error);
realrank_status realrank_model_weight(const realrank_model *model,
                                      const char *name,
                                      size_t name_len,
                                      double *weight,
                                      int32_t *is_known,
                                      realrank_error **error);
void realrank_model_free(realrank_model *model);
realrank_status realrank_options_set_neural(realrank_options *options,
                                            const char *folder,
                                            realrank_error **error);
void realrank_options_set_neural_weight(realrank_options *options, double weight);
void realrank_options_set_neural_best(realrank_options *options, size_t strings);
realrank_options *realrank_options_new(void);
void realrank_options_set_lm_weight(realrank_options *options, double weight);
void realrank_options_set_tokenized(realrank_options *options, int32_t tokenized);
void realrank_options_free(realrank_options *options);
realrank_status realrank_ranker_new(const realrank_model *model,
                                    realrank_lm *const *lms,
                                    size_t lm_count,
                                    const realrank_options *options,
                                    realrank_ranker **ranker,
                                    realrank_error **error);
realrank_status realrank_ranker_rank(const realrank_ranker *ranker,
                                     const realrank_candidate *candidates,
                                     size_t count,
                                     size_t candidate_size,
                                     double *scores,
                                     double *probabilities,
                                     size_t *order,
                                     realrank_error **error);
realrank_status realrank_ranker_score(const realrank_ranker *ranker,
                                      const realrank_candidate *candidate,
                                      size_t candidate_size,
                                      double *score,
                                      realrank_error **error);
int32_t realrank_ranker_knows_feature(const realrank_ranker *ranker,
                                      const char *name,
                                      size_t name_len);
void realrank_ranker_free(realrank_ranker *ranker);
#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
#endif  /* REALRANK_H */
