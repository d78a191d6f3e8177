//! Life inside another program: its threads, stacks, traps and forks.

use std::num::NonZero;
use std::{fs, thread};

use realrank::lm::neural::NeuralModel;

use crate::common::Scratch;
use crate::tiny::{Tiny, borrowed, sentences};

#[test]
fn the_number_of_threads_changes_no_bit() {
    let scratch = Scratch::new();
    Tiny::llama().write(scratch.path("tiny"));
    let scores = [1, 2, 7].map(|threads| {
        let model =
            NeuralModel::open_with_threads(scratch.path("tiny"), NonZero::new(threads).unwrap());
        model.unwrap().ln_probs(&borrowed(&sentences(2, 100))).unwrap()
    });
    assert!(scores.iter().all(|other| *other == scores[0]));
}

#[test]
#[cfg(target_os = "linux")]
fn the_command_gives_the_model_the_threads_that_it_is_told_to() {
    use std::io::{Read, Write};
    use std::time::Duration;

    use crate::common::command;

    let scratch = Scratch::new();
    Tiny::llama().write(scratch.path("tiny"));
    for threads in [1, 5] {
        let (tiny, count) = (scratch.path("tiny"), threads.to_string());
        let mut child =
            command(&["rank", "--best", "--neural", &tiny, "--threads", &count]).spawn().unwrap();
        writeln!(child.stdin.as_ref().unwrap(), r#"{{"candidates": [{{"string": "a"}}]}}"#)
            .unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        // A thread takes its name only once it runs.
        let workers = || {
            let tasks = fs::read_dir(format!("/proc/{}/task", child.id())).unwrap();
            let names =
                tasks.filter_map(|task| fs::read_to_string(task.ok()?.path().join("comm")).ok());
            names.filter(|name| name.starts_with("realrank-")).count()
        };
        let patience =
            std::iter::repeat_with(|| thread::sleep(Duration::from_millis(10))).take(1000);
        assert_eq!(patience.map(|()| workers()).find(|&found| found >= threads), Some(threads));
        assert!(child.wait().unwrap().success());
    }
}

#[test]
#[cfg(unix)]
fn weights_that_are_overwritten_in_place_give_an_error() {
    let scratch = Scratch::new();
    Tiny::llama().write(scratch.path("tiny"));
    let model = NeuralModel::open(scratch.path("tiny")).unwrap();
    fs::write(scratch.path("tiny/model.safetensors"), "shorter").unwrap();
    let message = model.ln_probs(&["a dog"]).unwrap_err().to_string();
    assert!(message.contains("model.safetensors: the file has changed"), "{message}");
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
fn a_forked_child_scores_with_the_model_and_can_drop_it() {
    let model = Tiny::llama().open();
    let before = model.ln_probs(&["a dog"]).unwrap();
    // SAFETY: the child takes no lock but the allocator's, which fork leaves usable.
    let child = unsafe { libc::fork() };
    if child == 0 {
        // SAFETY: the alarm only ends a child that hangs.
        unsafe { libc::alarm(20) };
        let agrees = (0..2).all(|_| model.ln_probs(&["a dog"]).is_ok_and(|found| found == before));
        drop(model);
        // SAFETY: ends the child before it can return to the test harness.
        unsafe { libc::_exit(i32::from(!agrees)) };
    }
    let mut status = -1;
    // SAFETY: `status` is valid for the call.
    assert_eq!((unsafe { libc::waitpid(child, &mut status, 0) }, status), (child, 0));
    assert_eq!(model.ln_probs(&["a dog"]).unwrap(), before);
}
