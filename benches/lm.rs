//! N-gram speed and size as ratios to KenLM's probing model, from one run.
//!
//!     benches/build-kenlm.sh /some/folder
//!     KENLM_BIN=/some/folder/bin cargo bench --bench lm
//!
//! It reads `../shared/data` and writes 3 GB under `target/tmp/lm`. With `-- --reuse` it keeps the
//! models there and measures scoring only. Scoring is timed in CPU seconds on one thread.

#[path = "../tests/common/mod.rs"]
mod common;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use common::shared;
use realrank::files::{self, read_text};
use realrank::lm::LanguageModel;

/// The unpruned model is built without every so many lines, which are the unrelated sentences.
const HELD_OUT_EVERY: usize = 50;
/// The two sides take turns this often, and the fastest pass of each counts.
const TURNS: usize = 3;
const PASSES: usize = 5;

fn main() {
    let Some(kenlm) = std::env::var_os("KENLM_BIN") else {
        return eprintln!("set KENLM_BIN to the folder that benches/build-kenlm.sh prints");
    };
    let kenlm = fs::canonicalize(kenlm).expect("KENLM_BIN is a folder");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("lm");
    fs::create_dir_all(&folder).unwrap();
    std::env::set_current_dir(&folder).unwrap();
    if !std::env::args().any(|argument| argument == "--reuse") {
        import_pruned(&kenlm);
        split_text();
        compare_estimation(&kenlm);
    }
    let held_out = read_text(Path::new("held-out.txt")).unwrap();
    let unrelated: Vec<Vec<String>> = held_out.lines().map(|line| vec![line.to_owned()]).collect();
    let lists = candidate_lists();
    for name in ["pruned", "unpruned"] {
        let lm = LanguageModel::open(format!("{name}.lm")).unwrap();
        println!("\n{name} 4-gram, {} n-grams", lm.ngram_counts().iter().sum::<u64>());
        let [ours, theirs] = ["lm", "probing"].map(|kind| megabytes(&format!("{name}.{kind}")));
        println!("  file: {ours:.1} MB, KenLM {theirs:.1} MB: {:.2} of its size", ours / theirs);
        compare_scoring(&kenlm, name, &lm, "unrelated sentences, one a call", &unrelated);
        compare_scoring(&kenlm, name, &lm, "candidate lists, one a call", &lists);
    }
    compare_opening(&unrelated);
}

fn import_pruned(kenlm: &Path) {
    let mut packed = files::open(Path::new(&shared("english/4gram.arpa.xz"))).unwrap();
    io::copy(&mut packed, &mut File::create("pruned.arpa").unwrap()).unwrap();
    common::run(&["lm", "import", "pruned.arpa", "-o", "pruned.lm"]);
    run(Command::new(kenlm.join("build_binary")).args(["pruned.arpa", "pruned.probing"]));
}

/// Writes the training text, tokenized for both sides, and the raw held-out text.
fn split_text() {
    // Any model built from text splits as `lm build` does, so both sides count the same words.
    common::run_on(&["lm", "build", "-", "-o", "splitter.lm"], "a");
    let lm = LanguageModel::open("splitter.lm").unwrap();
    let [mut training, mut held_out] = ["training.txt", "held-out.txt"]
        .map(|name| io::BufWriter::new(File::create(name).unwrap()));
    let text = read_text(Path::new(&shared("english/text.txt.xz"))).unwrap();
    for (index, line) in text.lines().enumerate() {
        match index % HELD_OUT_EVERY {
            0 => writeln!(held_out, "{line}").unwrap(),
            _ => writeln!(training, "{}", lm.tokenize(line).join(" ")).unwrap(),
        }
    }
}

fn compare_estimation(kenlm: &Path) {
    let timed = |work: &dyn Fn()| {
        let (start, before) = (Instant::now(), Usage::of(Who::Children));
        work();
        let cpu_seconds = Usage::of(Who::Children).cpu_seconds - before.cpu_seconds;
        (start.elapsed().as_secs_f64(), cpu_seconds)
    };
    let ours = timed(&|| drop(common::run(&["lm", "build", "training.txt", "-o", "unpruned.lm"])));
    // No earlier child was nearly as large.
    let peak = Usage::of(Who::Children).peak_megabytes;
    let theirs = timed(&|| {
        let options = "-o 4 -S 2G -T . --text training.txt --arpa unpruned.arpa";
        run(Command::new(kenlm.join("lmplz")).args(options.split(' ')));
        run(Command::new(kenlm.join("build_binary")).args(["unpruned.arpa", "unpruned.probing"]));
    });
    fs::remove_file("unpruned.arpa").unwrap();
    println!(
        "estimation: {:.1} s ({:.1} CPU s, {peak:.0} MB), lmplz and build_binary {:.1} s ({:.1} CPU s): \
         {:.2} times their speed",
        ours.0,
        ours.1,
        theirs.0,
        theirs.1,
        theirs.0 / ours.0
    );
}

fn candidate_lists() -> Vec<Vec<String>> {
    let text = read_text(Path::new(&shared("erg-generation/test.jsonl.xz"))).unwrap();
    let strings = |item: &serde_json::Value| {
        let candidates = item["candidates"].as_array().unwrap().iter();
        candidates.map(|candidate| candidate["string"].as_str().unwrap().to_owned()).collect()
    };
    common::json_lines(&text).iter().map(strings).collect()
}

fn compare_scoring(kenlm: &Path, name: &str, lm: &LanguageModel, work: &str, raw: &[Vec<String>]) {
    let tokenize = |list: &Vec<String>| list.iter().map(|raw| lm.tokenize(raw).join(" ")).collect();
    let tokenized: Vec<Vec<String>> = raw.iter().map(tokenize).collect();
    let text = tokenized.concat().join("\n");
    let tokens = (text.split_whitespace().count() + text.lines().count()) as f64;
    fs::write("queries.txt", text).unwrap();

    let mut fastest = [f64::MAX; 3];
    for _ in 0..TURNS {
        let arguments = [&format!("{name}.probing"), "queries.txt", &PASSES.to_string()];
        let printed = run(Command::new(kenlm.join("kenlm_timer")).args(arguments));
        let (seconds, total) = printed.trim().split_once(' ').unwrap();
        let theirs: (f64, f64) = (seconds.parse().unwrap(), total.parse().unwrap());
        let turn = [theirs, time_scoring(lm, &tokenized, true), time_scoring(lm, raw, false)];
        for (fastest, (seconds, total)) in fastest.iter_mut().zip(turn) {
            common::assert_close(total, theirs.1, theirs.1.abs() * 1e-6);
            *fastest = fastest.min(seconds);
        }
    }
    let [theirs, ours, from_raw] = fastest.map(|seconds| seconds * 1e9 / tokens);
    println!(
        "  {work}: {ours:.1} ns a word ({from_raw:.1} from raw text), KenLM {theirs:.1}: \
         {:.2} times its speed",
        theirs / ours
    );
}

/// The CPU seconds of the fastest pass, and the total log10 probability.
fn time_scoring(lm: &LanguageModel, lists: &[Vec<String>], tokenized: bool) -> (f64, f64) {
    let lists: Vec<Vec<&str>> =
        lists.iter().map(|list| list.iter().map(String::as_str).collect()).collect();
    let (mut scores, mut fastest, mut total) = (Vec::new(), f64::MAX, 0.0);
    for _ in 0..PASSES {
        let start = Usage::of(Who::ThisProcess).cpu_seconds;
        total = 0.0;
        for list in &lists {
            lm.score_all(list, tokenized, &mut scores);
            total += scores.iter().map(|score| score.log10_prob).sum::<f64>();
        }
        fastest = fastest.min(Usage::of(Who::ThisProcess).cpu_seconds - start);
    }
    (fastest, total)
}

fn compare_opening(unrelated: &[Vec<String>]) {
    const SENTENCE: &str = "The route runs partly through boulder terrain.";
    common::run_on(&["lm", "build", "-", "-o", "small.lm"], unrelated[..50].concat().join("\n"));
    let open = |name: &str| LanguageModel::open(name).unwrap();
    let names = ["small.lm", "pruned.lm"];
    let [small, large] = names.map(|name| open(name).ngram_counts().iter().sum::<u64>());
    println!("\nat {large} n-grams against {small}");
    // Closing is not timed: `work` returns what it opened.
    let compare = |label: &str, work: &dyn Fn(&str) -> Option<LanguageModel>| {
        let once = |name: &str| {
            let start = Instant::now();
            let _opened = work(name);
            start.elapsed().as_secs_f64() * 1e6
        };
        let [small, large] =
            names.map(|name| (0..200).map(|_| once(name)).fold(f64::MAX, f64::min));
        println!("  {label}: {large:.0} µs against {small:.0}: {:.2} times as long", large / small);
    };
    compare("`lm score` on one sentence", &|name| {
        common::run_on(&["lm", "score", "--lm", name], SENTENCE);
        None
    });
    compare("opening, in process", &|name| Some(open(name)));
    compare("opening and the first sentence's page faults, in process", &|name| {
        let lm = open(name);
        black_box(lm.score(SENTENCE));
        Some(lm)
    });
}

fn run(command: &mut Command) -> String {
    let output = command.stdin(Stdio::null()).output().expect("the KenLM programs are built");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn megabytes(path: &str) -> f64 {
    fs::metadata(path).unwrap().len() as f64 / 1e6
}

enum Who {
    ThisProcess,
    Children,
}

struct Usage {
    cpu_seconds: f64,
    peak_megabytes: f64,
}

impl Usage {
    #[cfg(not(unix))]
    fn of(_: Who) -> Self {
        panic!("this benchmark measures with getrusage, which only Unix has")
    }

    #[cfg(unix)]
    fn of(who: Who) -> Self {
        let who = match who {
            Who::ThisProcess => libc::RUSAGE_SELF,
            Who::Children => libc::RUSAGE_CHILDREN,
        };
        // SAFETY: `rusage` is all integers, so zero is valid, and the call only fills it in.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        let bytes_per_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
        Self {
            cpu_seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
            peak_megabytes: usage.ru_maxrss as f64 * bytes_per_unit / 1e6,
        }
    }
}
