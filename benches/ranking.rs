//! Derivation text to score through the C ABI, against the Python baseline and against hashing the
//! same bytes, on one thread. It reads `../shared`, and needs a `python3` with NumPy and SciPy.

#[path = "../tests/common/mod.rs"]
mod common;

use std::ffi::{CString, c_char, c_void};
use std::hint::black_box;
use std::process::Command;
use std::ptr::{null, null_mut};
use std::time::Instant;

use common::{Scratch, json_lines, project, run, shared};

/// The fastest pass counts.
const PASSES: usize = 40;

/// `realrank_candidate`, with only a derivation.
#[repr(C)]
struct Candidate {
    string: [usize; 2],
    derivation: *const u8,
    derivation_len: usize,
    absent: [u64; 6],
}

type Handle = *mut c_void;

// Links the library, which the benchmark otherwise reaches only through its C names.
use realrank as _;

unsafe extern "C" {
    fn realrank_model_open(path: *const c_char, model: *mut Handle, error: Handle) -> i32;
    fn realrank_ranker_new(
        model: Handle,
        lms: *const Handle,
        lm_count: usize,
        options: Handle,
        ranker: *mut Handle,
        error: Handle,
    ) -> i32;
    fn realrank_ranker_rank(
        ranker: Handle,
        candidates: *const Candidate,
        count: usize,
        size: usize,
        scores: *mut f64,
        probabilities: *mut f64,
        order: *mut usize,
        error: Handle,
    ) -> i32;
}

fn main() {
    let data = |name: &str| shared(&format!("erg-generation/{name}"));
    let items = json_lines(&run(&["convert", &data("test.jsonl.xz")]).out);
    let lists: Vec<Vec<&str>> = (items.iter().map(|item| item["candidates"].as_array().unwrap()))
        .map(|list| {
            list.iter().map(|candidate| candidate["derivation"].as_str().unwrap()).collect()
        })
        .collect();
    let count = lists.iter().map(Vec::len).sum::<usize>() as f64;
    let microseconds = |seconds: f64| 1e6 * seconds / count;

    let scratch = Scratch::new();
    let (published, default, lexicon) =
        (scratch.path("published"), scratch.path("default"), data("lexicon.tsv"));
    run(&["model", "import", &data("generation.mem.xz"), "--lexicon", &lexicon, "-o", &published]);
    run(&[
        "train",
        &data("train.jsonl.xz"),
        "--lexicon",
        &lexicon,
        "--variance",
        "1",
        "-o",
        &default,
    ]);

    let baseline = baseline_seconds(&lexicon, &data("test.jsonl.xz"));
    let hashing = fastest(|| {
        for text in lists.iter().flatten() {
            black_box(xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
        }
    });
    println!(
        "baseline.py: {:.0} µs a candidate; xxh3: {:.2} µs",
        microseconds(baseline),
        microseconds(hashing)
    );
    // A ranker keeps shared work between calls with one candidate, which shuffling all but defeats.
    let mut singles: Vec<Vec<&str>> = lists.iter().flatten().map(|&text| vec![text]).collect();
    let singles_in_order = singles.clone();
    fastrand::Rng::with_seed(1).shuffle(&mut singles);
    for (name, model, calls) in [
        ("published templates", &published, &lists),
        ("published templates, one candidate a call", &published, &singles_in_order),
        ("published templates, one candidate a call, all items shuffled", &published, &singles),
        ("default templates", &default, &lists),
    ] {
        let ours = ranking_seconds(model, calls);
        println!(
            "{name}: {:.2} µs, {:.0} times the baseline's speed, {:.1} times xxh3's time",
            microseconds(ours),
            baseline / ours,
            ours / hashing
        );
    }
}

fn ranking_seconds(model_path: &str, lists: &[Vec<&str>]) -> f64 {
    let (path, mut model, mut ranker) = (CString::new(model_path).unwrap(), null_mut(), null_mut());
    // SAFETY: the declarations match the header, and every pointer is NULL or live.
    unsafe {
        assert_eq!(realrank_model_open(path.as_ptr(), &mut model, null_mut()), 0);
        assert_eq!(realrank_ranker_new(model, null(), 0, null_mut(), &mut ranker, null_mut()), 0);
    }
    let candidate = |text: &&str| Candidate {
        string: [0; 2],
        derivation: text.as_ptr(),
        derivation_len: text.len(),
        absent: [0; 6],
    };
    let lists: Vec<Vec<Candidate>> =
        lists.iter().map(|list| list.iter().map(candidate).collect()).collect();
    let longest = lists.iter().map(Vec::len).max().unwrap();
    let (mut scores, mut probabilities, mut order) =
        (vec![0.0; longest], vec![0.0; longest], vec![0; longest]);
    fastest(|| {
        for list in &lists {
            // SAFETY: as above, and each output has room for the longest list.
            let status = unsafe {
                realrank_ranker_rank(
                    ranker,
                    list.as_ptr(),
                    list.len(),
                    size_of::<Candidate>(),
                    scores.as_mut_ptr(),
                    probabilities.as_mut_ptr(),
                    order.as_mut_ptr(),
                    null_mut(),
                )
            };
            assert_eq!(status, 0);
        }
    })
}

fn fastest(mut pass: impl FnMut()) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        pass();
        start.elapsed().as_secs_f64()
    };
    (0..PASSES).map(timed).fold(f64::INFINITY, f64::min)
}

fn baseline_seconds(lexicon: &str, items: &str) -> f64 {
    let mut python = Command::new("python3");
    python.args([
        "-B",
        &project("benches/baseline_extraction.py"),
        &shared("../tools/baseline.py"),
        lexicon,
        items,
    ]);
    let output = python.output().expect("python3 runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
}
