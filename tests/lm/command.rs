use crate::arpa::CLEAN;
use crate::common::{Scratch, fails, run, run_on};

#[test]
fn score_prints_a_number_a_line_and_reports_perplexity() {
    let scratch = Scratch::new();
    let arpa = scratch.write("modèle.arpa", CLEAN);
    let printed = run_on(&["lm", "score", "--lm", &arpa, "-"], "\u{feff}Dogs 7\r\n\ncats");
    assert_eq!(printed.out, "-0.875000\n-1.500000\n-4.500000\n");
    let perplexity =
        format!("perplexity {:.4} (sentences: 3, words: 3, unknown: 1)", 10f64.powf(6.875 / 6.0));
    assert!(printed.notes.contains(&perplexity), "{}", printed.notes);
}

#[test]
fn tokenized_holds_at_import_or_at_use() {
    let scratch = Scratch::new();
    let (arpa, raw, tokenized) =
        (scratch.write("x.arpa", CLEAN), scratch.path("a"), scratch.path("b"));
    run(&["lm", "import", &arpa, "-o", &raw]);
    run(&["lm", "import", &arpa, "-o", &tokenized, "--tokenized"]);
    let score = |args: &[&str]| run_on(&[&["lm", "score", "--lm"], args].concat(), "Dogs").out;
    assert_eq!(score(&[&raw]), "-0.875000\n");
    assert_eq!(score(&[&raw, "--tokenized"]), "-4.500000\n");
    assert_eq!(score(&[&tokenized]), "-4.500000\n");
    fails(&["lm", "import", &raw, "-o", &tokenized, "--tokenized"], &["already a language model"]);
}

#[test]
fn a_model_is_built_exported_and_used_through_compressed_files() {
    let scratch = Scratch::new();
    let (lm, arpa) = (scratch.path("x.lm.zst"), scratch.path("x.arpa.gz"));
    let texts =
        [scratch.write("1.txt", "The dog barks.\n"), scratch.write("2.txt", "The cat sleeps.")];
    let built = run(&["lm", "build", &texts[0], &texts[1], "-o", &lm, "--order", "3"]);
    assert!(
        built.notes.contains("too small") && built.notes.contains("order 3"),
        "{}",
        built.notes
    );
    run(&["lm", "export", &lm, "-o", &arpa]);
    let score =
        |lm: &str| run_on(&["lm", "score", "--lm", lm], "The cat barks.\nBarks cat the.").out;
    let scores: Vec<f64> = score(&lm).lines().map(|line| line.parse().unwrap()).collect();
    assert!(scores[0] > scores[1]);
    assert_eq!(score(&lm), score(&arpa));
}

#[test]
fn mistakes_are_named_and_lose_nothing() {
    let scratch = Scratch::new();
    let (text, out) = (scratch.write("text", "a b\n"), scratch.write("out", "earlier"));
    let build = |options: &[&str], expected: &[&str]| {
        fails(&[&["lm", "build", &text, "-o", &out], options].concat(), expected);
    };
    build(&["--order", "11"], &["from 1 to 10"]);
    build(&["--prune", "0,2,1"], &["lower than the one before"]);
    build(&["--spelling-map", &scratch.write("map", "a b\nc\n")], &["map, line 2", "found `c`"]);
    build(&["--spelling-map", &scratch.write("map", "a b\nA c\n")], &["both `b` and `c`"]);
    build(&[&scratch.write("latin", b"a\ncaf\xe9")], &["latin, line 2", "UTF-8"]);
    fails(&["lm", "build", &scratch.write("empty", "\n \n"), "-o", &out], &["no words"]);
    fails(&["lm", "build", &text, "-o", &text], &["also an input"]);
    fails(&["lm", "import", &text, "-o", &out], &["text", "not an ARPA file"]);
    let arpa = scratch.write("x.arpa", CLEAN);
    fails(&["lm", "score", "--lm", &arpa, &scratch.write("mac", "a\rb\r")], &["carriage return"]);
    let kenlm = scratch.write("kenlm", b"mmap lm http://kheafield.com/code\0\xff");
    fails(&["lm", "score", "--lm", &kenlm, &text], &["binary file of KenLM"]);
    assert_eq!(std::fs::read_to_string(&out).unwrap(), "earlier");
}

#[test]
fn other_encodings_give_the_same_model_and_scores() {
    let scratch = Scratch::new();
    let latin1 = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    let (text, kept) = ("Un café, déjà.\n", "thé\n");
    let [clean, built, imported] = ["clean", "built", "imported"].map(|name| scratch.path(name));
    let files = [scratch.write("text", text), scratch.write("kept", kept)];
    run(&["lm", "build", &files[0], "--keep-words", &files[1], "-o", &clean]);
    let files = [scratch.write("text", latin1(text)), scratch.write("kept", latin1(kept))];
    run(&["lm", "build", &files[0], "--keep-words", &files[1], "--encoding=latin1", "-o", &built]);
    let arpa = scratch.write("arpa", latin1(&run(&["lm", "export", &clean]).out));
    run(&["lm", "import", &arpa, "--encoding=latin1", "-o", &imported]);
    for lm in [built, imported] {
        assert!(std::fs::read(lm).unwrap() == std::fs::read(&clean).unwrap());
    }
    assert_eq!(
        run(&["lm", "score", "--lm", &clean, "--encoding=latin1", &files[0]]).out,
        run_on(&["lm", "score", "--lm", &clean], text).out
    );
}

#[test]
fn a_rounded_model_has_the_nearest_sixteenths() {
    let scratch = Scratch::new();
    let (text, lm) = (scratch.write("text", "a b c\nb c a a\nc b\n"), scratch.path("lm"));
    let numbers = |options: &[&str]| -> Vec<f64> {
        run(&[&["lm", "build", &text, "-o", &lm], options].concat());
        let arpa = run(&["lm", "export", &lm]).out;
        arpa.lines().filter_map(|line| line.split_once('\t')?.0.parse().ok()).collect()
    };
    let (exact, rounded) = (numbers(&[]), numbers(&["--rounded"]));
    assert_ne!(exact, rounded);
    assert_eq!(Vec::from_iter(exact.iter().map(|log10| (log10 * 16.0).round() / 16.0)), rounded);
}
