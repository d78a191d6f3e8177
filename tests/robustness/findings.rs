//! Inputs that fuzzing has found.

use crate::common::{Scratch, fails};

#[test]
fn a_carriage_return_is_no_part_of_a_feature_s_name() {
    let scratch = Scratch::new();
    let list = scratch.write("a.weights", "1.5 lex_subcat watch V-SUBJ\r V-SUBJ-OBJ\n");
    fails(&["model", "export", &list], &["a.weights, line 1", r"V-SUBJ\r"]);
}

#[test]
fn a_mem_file_cannot_name_a_caller_s_feature() {
    let scratch = Scratch::new();
    let mem = scratch.write("a.mem", ":begin :model.\n(0) [feature a] 1.5\n:end :model.\n");
    fails(&["model", "export", &mem], &["a.mem, line 2", "a number as the feature's type"]);
}
