//! Life inside another program: its threads, stacks, traps and forks.

use std::process::Command;
use std::{env, thread};

use realrank::lm::neural::NeuralModel;

use crate::common::Scratch;
use crate::tiny::{Tiny, borrowed, sentences};

#[test]
fn the_number_of_threads_changes_no_bit() {
    // The count is read from the environment, so the test runs itself again for each.
    if let Ok(path) = env::var("REALRANK_TEST_SCORES") {
        let scores = Tiny::llama().open().ln_probs(&borrowed(&sentences(2, 100))).unwrap();
        return std::fs::write(path, format!("{scores:?}")).unwrap();
    }
    let scratch = Scratch::new();
    let scores = ["1", "2", "7"].map(|threads| {
        let mut again = Command::new(env::current_exe().unwrap());
        again.arg("the_number_of_threads_changes_no_bit").env("RAYON_NUM_THREADS", threads);
        again.env("REALRANK_TEST_SCORES", scratch.path(threads)).output().unwrap();
        std::fs::read_to_string(scratch.path(threads)).unwrap()
    });
    assert!(scores.iter().all(|other| *other == scores[0]));
}

#[test]
fn threads_with_small_stacks_open_and_share_a_model() {
    let scratch = Scratch::new();
    Tiny::llama().write(scratch.path("tiny"));
    let small = || thread::Builder::new().stack_size(64 << 10);
    let folder = scratch.path("tiny");
    let model = small().spawn(|| NeuralModel::open(folder)).unwrap().join().unwrap().unwrap();
    let score = |model: &NeuralModel| model.ln_probs(&borrowed(&sentences(3, 30))).unwrap();
    let expected = score(&model);
    let callers: Vec<_> = std::iter::repeat_n(model, 4)
        .map(|model| small().spawn(move || score(&model)).unwrap())
        .collect();
    for caller in callers {
        assert_eq!(caller.join().unwrap(), expected);
    }
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
fn scoring_does_not_fire_the_callers_floating_point_traps() {
    unsafe extern "C" {
        safe fn feenableexcept(traps: libc::c_int) -> libc::c_int;
        safe fn fedisableexcept(traps: libc::c_int) -> libc::c_int;
    }
    // Even the trap for inexact results, which any arithmetic on this thread would set off.
    const ALL: libc::c_int = 0x3d;

    let model = Tiny::llama().open();
    feenableexcept(ALL);
    let scores = model.ln_probs(&["a dog"]);
    assert_eq!(fedisableexcept(ALL), ALL);
    assert_eq!(scores.unwrap(), model.ln_probs(&["a dog"]).unwrap());
}

#[test]
#[cfg(unix)]
fn a_forked_child_gets_an_error_and_can_drop_the_model() {
    let model = Tiny::llama().open();
    let before = model.ln_probs(&["a dog"]).unwrap();
    // SAFETY: the child takes no lock but the allocator's, which fork leaves usable.
    let child = unsafe { libc::fork() };
    if child == 0 {
        // SAFETY: the alarm only ends a child that hangs.
        unsafe { libc::alarm(20) };
        let refused = model.ln_probs(&["a"]).is_err_and(|error| error.to_string().contains("fork"));
        drop(model);
        // SAFETY: ends the child before it can return to the test harness.
        unsafe { libc::_exit(i32::from(!refused)) };
    }
    let mut status = -1;
    // SAFETY: `status` is valid for the call.
    assert_eq!((unsafe { libc::waitpid(child, &mut status, 0) }, status), (child, 0));
    assert_eq!(model.ln_probs(&["a dog"]).unwrap(), before);
}
