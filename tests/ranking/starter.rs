use crate::common::{Scratch, project, run, run_on};

#[test]
fn the_starter_ranks_the_example_and_says_so() {
    let items = project("examples/hiking.jsonl");
    let ranked = run(&["rank", &items, "--json"]);
    assert!(
        ranked.notes.contains("built-in starter") && !ranked.notes.contains("alone"),
        "{}",
        ranked.notes
    );
    let evaluated: serde_json::Value =
        serde_json::from_str(&run(&["eval", &items, "--json"]).out).unwrap();
    assert!(evaluated["exact_match"].as_f64().unwrap() > 60.0);

    let scratch = Scratch::new();
    run(&["model", "starter", &scratch.path("new")]);
    let files =
        ["--model", &scratch.path("new/starter.model"), "--lm", &scratch.path("new/starter.lm")];
    assert_eq!(run(&[&["rank", &items, "--json"][..], &files].concat()).out, ranked.out);
}

#[test]
fn strings_and_other_grammars_are_ranked_by_its_language_model() {
    let foreign = (0..5).fold(r#"(0 word 0 0 1 ("x"))"#.to_owned(), |below, rule| {
        format!("(0 new{rule} 0 0 1 {below})")
    });
    let item = |derivation: Option<&str>| {
        let candidates = ["Lake the is deep.", "The lake is deep."]
            .map(|string| serde_json::json!({"string": string, "derivation": derivation}));
        format!("{}\n", serde_json::json!({"candidates": candidates}))
    };
    let ranked = run_on(&["rank", "-", "--best"], item(None) + &item(Some(&foreign)));
    assert_eq!(ranked.out, "The lake is deep.\n".repeat(2));
    assert_eq!(ranked.notes.matches("`realrank train").count(), 1, "{}", ranked.notes);
}

#[test]
fn the_starter_is_under_five_megabytes() {
    let size =
        |name| std::fs::metadata(project(&format!("src/rank/starter/{name}.xz"))).unwrap().len();
    assert!(size("starter.model") + size("starter.lm") < 5_000_000);
}
