"""realrank.h in ctypes."""

import ctypes
from ctypes import c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint64, c_void_p
from typing import Any


class CFeature(ctypes.Structure):
    _fields_ = [("name", c_void_p), ("name_len", c_size_t), ("value", c_double)]


class CCandidate(ctypes.Structure):
    _fields_ = [
        ("string", c_void_p),
        ("string_len", c_size_t),
        ("derivation", c_void_p),
        ("derivation_len", c_size_t),
        ("xle", c_void_p),
        ("xle_len", c_size_t),
        ("features", c_void_p),
        ("feature_count", c_size_t),
        ("base", c_double),
        ("has_base", c_int64),
        ("structure_kind", c_void_p),
        ("structure", c_void_p),
        ("structure_len", c_size_t),
        ("feature_size", c_size_t),
    ]


class CSlot(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("name_len", c_size_t),
        ("value", c_char_p),
        ("value_len", c_size_t),
    ]


class CAlternative(ctypes.Structure):
    _fields_ = [
        ("rule", c_char_p),
        ("rule_len", c_size_t),
        ("daughters", ctypes.POINTER(c_size_t)),
        ("daughter_count", c_size_t),
        ("entry", c_char_p),
        ("entry_len", c_size_t),
        ("lexical_type", c_char_p),
        ("lexical_type_len", c_size_t),
        ("form", c_char_p),
        ("form_len", c_size_t),
        ("surface", c_char_p),
        ("surface_len", c_size_t),
        ("initial", c_char_p),
        ("initial_len", c_size_t),
        ("no_space_before", c_int64),
        ("no_space_after", c_int64),
    ]


class CInput(ctypes.Structure):
    _fields_ = [
        ("candidates", c_void_p),
        ("count", c_size_t),
        ("forest", c_void_p),
        ("context", c_char_p),
        ("context_len", c_size_t),
        ("tokenized", c_int64),
        ("top", c_size_t),
        ("distinct_strings", c_int64),
    ]


INPUT_SIZE = ctypes.sizeof(CInput)
CANDIDATE_SIZE = ctypes.sizeof(CCandidate)

PROGRESS = ctypes.CFUNCTYPE(c_int32, c_void_p, c_char_p, c_uint64, c_uint64)

_TEXT = [c_char_p, c_size_t]
_CANDIDATES = [c_void_p, c_size_t, c_size_t]

# These return a status, and take an error pointer after the parameters listed.
FALLIBLE: dict[str, list[Any]] = {
    "forest_from_packed_string": [*_TEXT, c_void_p],
    "forest_from_template": [*_TEXT, c_void_p, c_size_t, c_void_p],
    "forest_new": [c_void_p, c_size_t, c_void_p, c_size_t, c_void_p],
    "items_add_json": [c_void_p, *_TEXT],
    "items_add_path": [c_void_p, c_char_p],
    "items_json": [c_void_p, c_size_t, c_void_p],
    "items_save": [c_void_p, c_char_p],
    "items_set_option": [c_void_p, c_char_p, c_char_p],
    "job_add_input_order": [c_void_p, c_char_p],
    "job_add_lm": [c_void_p, c_void_p, c_char_p],
    "job_add_ranked_file": [c_void_p, c_char_p, c_char_p],
    "job_add_ranker": [c_void_p, c_char_p, c_void_p],
    "job_add_scores": [c_void_p, c_char_p, c_void_p, c_void_p, c_size_t],
    "job_build_lm_without": [c_void_p, *_TEXT, c_void_p, c_size_t, c_void_p, c_void_p],
    "job_build_training_lm": [c_void_p, *_TEXT, c_void_p, c_size_t, c_void_p, c_void_p, c_void_p],
    "job_check": [c_void_p, c_char_p],
    "job_cross_validate": [c_void_p, c_void_p, c_void_p, c_void_p],
    "job_download": [c_void_p, c_char_p, c_void_p],
    "job_evaluate": [c_void_p, c_void_p, c_void_p],
    "job_generate": [c_void_p, c_char_p, c_char_p, c_void_p],
    "job_label": [c_void_p, c_void_p, c_void_p],
    "job_read": [c_void_p, c_void_p, c_void_p],
    "job_set": [c_void_p, c_char_p, c_char_p],
    "job_train": [c_void_p, c_void_p, c_void_p, c_void_p],
    "list_candidates": [c_void_p, c_void_p, c_size_t],
    "list_from_packed_string": [*_TEXT, c_void_p],
    "list_from_packed_xle": [*_TEXT, c_void_p],
    "lm_from_bytes": [*_TEXT, c_void_p],
    "lm_log10_prob": [c_void_p, *_TEXT, c_void_p],
    "lm_open": [c_char_p, c_void_p],
    "lm_save": [c_void_p, c_char_p],
    "lm_verify": [c_void_p],
    "model_from_bytes": [*_TEXT, c_void_p],
    "model_open": [c_char_p, c_void_p],
    "model_save": [c_void_p, c_char_p],
    "model_verify": [c_void_p],
    "model_weight": [c_void_p, *_TEXT, c_void_p, c_void_p],
    "options_set": [c_void_p, c_char_p, c_char_p],
    "ranker_explain": [c_void_p, *_CANDIDATES, c_size_t, c_void_p],
    "ranker_explain_difference": [c_void_p, *_CANDIDATES, c_size_t, c_size_t, c_void_p],
    "ranker_for_tokenized": [c_void_p, c_void_p],
    "ranker_in_context": [c_void_p, *_TEXT, c_void_p],
    "ranker_new": [c_void_p, c_void_p, c_size_t, c_void_p, c_void_p],
    "ranker_rank": [c_void_p, *_CANDIDATES, c_void_p, c_void_p, c_void_p],
    "ranker_rank_many": [c_void_p, c_void_p, c_size_t, c_size_t, c_size_t, c_void_p],
    "ranker_score": [c_void_p, c_void_p, c_size_t, c_void_p],
    "ranker_search": [c_void_p, c_void_p, c_int32, c_void_p],
    "ranker_with_cancellation": [c_void_p, c_void_p, c_void_p],
    "ranker_with_deadline": [c_void_p, c_double, c_void_p],
    "results_json": [c_void_p, c_void_p],
    "results_per_item": [c_void_p, c_void_p],
    "results_report": [c_void_p, c_char_p, c_void_p],
    "results_tables": [c_void_p, c_char_p, c_char_p, c_void_p],
    "search_next": [c_void_p, c_void_p],
    "text_from_tree": [*_TEXT, c_void_p],
}

# The result, then the parameters.
SIGNATURES: dict[str, list[Any]] = {
    "cancellation_cancel": [None, c_void_p],
    "cancellation_free": [None, c_void_p],
    "cancellation_new": [c_void_p],
    "error_candidate": [c_int64, c_void_p],
    "error_free": [None, c_void_p],
    "error_item": [c_int64, c_void_p],
    "error_message": [c_char_p, c_void_p],
    "error_offset": [c_int64, c_void_p],
    "error_spell_options_like": [None, c_void_p, c_char_p],
    "explanation_count": [c_size_t, c_void_p],
    "explanation_feature": [c_void_p, c_void_p, c_size_t, c_void_p, c_void_p, c_void_p, c_void_p],
    "explanation_free": [None, c_void_p],
    "explanation_score": [c_double, c_void_p],
    "forest_free": [None, c_void_p],
    "forest_tree_count": [c_double, c_void_p],
    "items_count": [c_size_t, c_void_p],
    "items_free": [None, c_void_p],
    "items_new": [c_void_p],
    "job_free": [None, c_void_p],
    "job_new": [c_void_p],
    "job_next_warning": [c_void_p, c_void_p],
    "job_notes": [c_char_p, c_void_p, c_void_p],
    "job_on_progress": [None, c_void_p, PROGRESS, c_void_p],
    "list_choices": [c_void_p, c_void_p, c_size_t, c_void_p],
    "list_count": [c_size_t, c_void_p],
    "list_free": [None, c_void_p],
    "list_string": [c_void_p, c_void_p, c_size_t, c_void_p],
    "lm_bytes": [c_void_p, c_void_p, c_void_p],
    "lm_free": [None, c_void_p],
    "model_bytes": [c_void_p, c_void_p, c_void_p],
    "model_free": [None, c_void_p],
    "model_lm_count": [c_size_t, c_void_p],
    "options_free": [None, c_void_p],
    "options_new": [c_void_p],
    "ranker_free": [None, c_void_p],
    "ranker_knows_feature": [c_int32, c_void_p, *_TEXT],
    "ranker_model": [c_void_p, c_void_p],
    "ranker_next_warning": [c_void_p, c_void_p],
    "ranking_count": [c_size_t, c_void_p],
    "ranking_free": [None, c_void_p],
    "ranking_tree": [c_void_p, c_void_p, c_size_t],
    "ranking_values": [None, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p],
    "results_free": [None, c_void_p],
    "search_free": [None, c_void_p],
    "text_free": [None, c_void_p],
    "text_string": [c_void_p, c_void_p, c_void_p],
    "tree_derivation": [c_void_p, c_void_p, c_void_p],
    "tree_free": [None, c_void_p],
    "tree_score": [c_double, c_void_p],
    "tree_string": [c_void_p, c_void_p, c_void_p],
    "tree_subtree_count": [c_size_t, c_void_p],
    "tree_subtrees": [None, c_void_p, c_void_p, c_void_p, c_void_p],
    "version": [c_char_p],
    "warning_about": [c_int32, c_void_p],
    "warning_feature": [c_void_p, c_void_p, c_void_p],
    "warning_free": [None, c_void_p],
    "warning_message": [c_char_p, c_void_p],
    **{name: [c_int32, *parameters, c_void_p] for name, parameters in FALLIBLE.items()},
}
