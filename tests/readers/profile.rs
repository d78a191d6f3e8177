use std::fs;
use std::path::Path;

use realrank::files::{Encoding, read_text, write_file};
use realrank::formats::Warnings;
use realrank::formats::profile::{ScoreTables, read_items};
use serde_json::{Value, json};

use crate::common::{Printed, Scratch, fails, json_lines, run, shared};
use crate::{column, convert, python, read};

pub const RELATIONS: &str = "\
item:
  i-input :string
  i-id :integer :key   # not first

parse:
  parse-id :integer :key
  i-id :integer :key

result:
  parse-id :integer :key
  result-id :integer
  derivation :string
  surface :string
  tree :string

tree:
  parse-id :integer :key
  t-version :integer
  t-active :integer
  t-comment :string

preference:
  parse-id :integer :key
  t-version :integer
  result-id :integer

score:
  parse-id :integer :key
  result-id :integer
  score-id :integer
  learner :string
  rank :integer
  score :string
";

/// Writes a profile with these tables, and returns its path.
pub fn profile(scratch: &Scratch, name: &str, tables: &[(&str, &str)]) -> String {
    scratch.write(&format!("{name}/relations"), RELATIONS);
    for (table, rows) in tables {
        let path = scratch.path(&format!("{name}/{table}"));
        write_file(Path::new(&path), |out| Ok(out.write_all(rows.as_bytes())?)).unwrap();
    }
    scratch.path(name)
}

const GENERATED: [(&str, &str); 3] = [
    ("item", "One.@10\nTwo.@20\nThree.@30\nFour.@40\n"),
    ("parse", "2@20\n1@10\n3@30\n"),
    ("result.gz", "2@0@(c)@C.@\n1@4@(a)@A.@\n2@1@(d)@@D.\n1@7@(b)@B.@\n1@8@(e)@E.@\n"),
];

#[test]
fn items_keep_their_place_whatever_the_order_of_results() {
    let scratch = Scratch::new();
    let items = convert(&[&profile(&scratch, "p", &GENERATED)]);
    assert_eq!(column(&items, "string"), json!([["A.", "B.", "E."], ["C.", "D."], [], []]));
    assert_eq!(column(&items, "name"), json!([["4", "7", "8"], ["0", "1"], [], []]));
    assert_eq!(items[3], json!({"id": 40, "reference": "Four.", "candidates": []}));
}

#[test]
fn escapes_are_undone_once_and_a_carriage_return_is_data() {
    let scratch = Scratch::new();
    let tables = [
        ("item", "one\rtwo\\n\\\\s\\t@1\r\n"),
        ("parse", "1@1"),
        ("result", r#"1@0@(1 it\sn_le 0.0 0 1 ("it" 56 "token [ +FORM \\"it\\" ]"))@@("S")"#),
        ("tree", r"1@1@1@17 new manual\nhd-pct_c\t=\t0 to 3"),
        ("preference", "1@1@0"),
    ];
    let expected = json!([{"name": "0", "string": "one\rtwo\n\\s\\t", "gold": true,
        "derivation": r#"(1 it@n_le 0.0 0 1 ("it" 56 "token [ +FORM \"it\" ]"))"#}]);
    assert_eq!(convert(&[&profile(&scratch, "p", &tables)])[0]["candidates"], expected);
}

#[test]
fn only_the_last_annotation_counts() {
    let scratch = Scratch::new();
    profile(&scratch, "p", &GENERATED);
    let preference = ("preference", "1@2@7\n1@1@4\n1@2@8\n2@1@0\n");
    let tree = ("tree", "1@1@1@\n1@2@2@\n2@1@1@\n2@2@0@\n");
    let items = convert(&[&profile(&scratch, "p", &[preference, tree])]);
    assert_eq!(column(&items[..2], "gold"), json!([[false, true, true], [false, false]]));
}

#[test]
fn of_a_plain_and_a_gzipped_table_the_newer_counts() {
    let scratch = Scratch::new();
    let path = profile(&scratch, "p", &[("item", "plain@1"), ("item.gz", "packed@1")]);
    for (older, seconds, expected) in [("p/item", 2, "packed"), ("p/item.gz", 1, "plain")] {
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        fs::File::open(scratch.path(older)).unwrap().set_modified(time).unwrap();
        assert_eq!(convert(&[&path])[0]["reference"], expected);
    }
}

#[test]
fn errors_name_the_table_and_the_cause() {
    for (table, rows, expected) in [
        ("item", "a@10\nb@20@\n", "item, line 2: the row has 3 fields"),
        ("item", "a@10\nb@10\n", "i-id 10 occurs twice"),
        ("parse", "x@10\n", "parse, line 1: field 1 should be an integer"),
        ("parse", "1@11\n", "i-id 11 is not in the table `item`"),
        ("parse", "1@10\n", "result.gz, line 1: parse-id 2 is not in"),
        ("relations", "item:\n  i-id :integer\n", "no column `i-input`"),
        ("virtual", "\"absent\"\n", "absent"),
        ("virtual", "\"p\"\n", "names no profile"),
    ] {
        let scratch = Scratch::new();
        profile(&scratch, "p", &GENERATED);
        fails(&["convert", &profile(&scratch, "p", &[(table, rows)])], &[expected]);
    }
}

/// Scores each item's candidates -1, 0.5, -1, and so on.
fn scored(path: &str) -> ScoreTables {
    let mut table = ScoreTables::new(&[path.into()], Encoding::default()).unwrap();
    for item in read(path).unwrap() {
        let scores: Vec<f64> = (0..item.candidates.len()).map(|n| [-1.0, 0.5][n % 2]).collect();
        table.add(&item, &scores).unwrap();
    }
    table
}

#[test]
fn a_virtual_profile_reads_and_scores_its_members() {
    let scratch = Scratch::new();
    profile(&scratch, "a", &GENERATED);
    profile(&scratch, "a", &[("score", "old"), ("score.gz", "old")]);
    let tables = [("item", "x@5"), ("parse", "1@5"), ("result", "1@0@(x)@@"), ("score.gz", "old")];
    profile(&scratch, "b", &tables);
    scratch.write("both/virtual", "\"a\"\r\n\r\n\"b\"\r\n");
    let both = scratch.path("both/");
    let ids: Vec<_> = read(&both).unwrap().iter().map(|item| item.id.to_string()).collect();
    assert_eq!(ids, ["10", "20", "30", "40", "5"]);

    let text = |name| read_text(Path::new(&scratch.path(name))).ok();
    drop(scored(&both));
    assert_eq!(text("b/score.gz").unwrap(), "old\n");

    scored(&both).commit().unwrap();
    let rows = "1@4@-1@realrank@2@-1\n1@7@-1@realrank@1@0.5\n1@8@-1@realrank@2@-1\n\
                2@0@-1@realrank@2@-1\n2@1@-1@realrank@1@0.5\n";
    assert_eq!(text("a/score").xor(text("a/score.gz")).unwrap(), rows);
    assert_eq!(text("b/score.gz").unwrap(), "1@0@-1@realrank@1@-1\n");
    assert_eq!(fs::read_dir(scratch.path("b")).unwrap().count(), 1 + tables.len());
}

#[test]
fn no_member_changes_unless_all_can() {
    let scratch = Scratch::new();
    profile(&scratch, "a", &GENERATED);
    scratch.write("a/score", "old");
    profile(&scratch, "b", &GENERATED);
    scratch.write("both/virtual", "a\nb\n");
    let mut table = scored(&scratch.path("both"));
    let foreign = read(&profile(&scratch, "c", &GENERATED)).unwrap();
    assert!(table.add(&foreign[0], &[0.0; 3]).is_err());
    fs::remove_dir_all(scratch.path("b")).unwrap();
    assert!(table.commit().is_err());
    assert_eq!(fs::read_to_string(scratch.path("a/score")).unwrap(), "old");
}

#[test]
#[ignore = "needs ../shared and Python"]
fn published_profiles_read_as_in_pydelphin() {
    const ITEMS: &str = r#"
import collections, glob, json, sys
from delphin import tsdb
database = tsdb.Database(sys.argv[1])
def rows(table, *columns):
    if not glob.glob(f"{sys.argv[1]}/{table}*"):
        return []
    return list(database.select_from(table, columns, cast=False))
versions = collections.defaultdict(int)
preferences = rows("preference", "parse-id", "t-version", "result-id")
for parse, version, _ in preferences:
    versions[parse] = max(versions[parse], int(version))
gold = {(parse, result) for parse, version, result in preferences if int(version) == versions[parse]}
item_of = dict(rows("parse", "parse-id", "i-id"))
results = collections.defaultdict(list)
for parse, result, derivation in rows("result", "parse-id", "result-id", "derivation"):
    results[item_of[parse]].append([result, derivation, (parse, result) in gold])
print(json.dumps([[id, text, results[id]] for id, text in rows("item", "i-id", "i-input")]))
"#;
    let mut paths = vec![shared("erg-generation/profile-generated")];
    for grammar in ["erg", "indra", "jacy", "norsource"] {
        let folders = fs::read_dir(shared(&format!("delphin/{grammar}/profiles"))).unwrap();
        paths.extend(folders.map(|folder| folder.unwrap().path().display().to_string()));
    }
    for path in paths {
        let items = read_items(path.as_ref(), Encoding::default(), Warnings::default()).unwrap();
        let items = items.map(Result::unwrap).map(|item| {
            let results = item.candidates.iter().map(|c| json!([c.name, c.derivation(), c.gold]));
            json!([item.id.to_string(), item.references.first(), results.collect::<Vec<_>>()])
        });
        assert!(serde_json::Value::from_iter(items) == python(ITEMS, &[&path]), "{path}");
    }
}

#[test]
#[ignore = "needs ../shared and Python"]
fn pydelphin_joins_the_scores_to_their_results() {
    const JOINED: &str = r#"
import json, sys
from delphin import itsdb, tsql
rows = list(itsdb.TestSuite(sys.argv[1])["score"])
results = set(map(tuple, tsql.select("parse-id result-id from result", itsdb.TestSuite(sys.argv[1]))))
assert {(str(row["parse-id"]), str(row["result-id"])) for row in rows} == results
print(json.dumps([len(rows), sorted({row["score"] for row in rows}), max(row["rank"] for row in rows)]))
"#;
    let scratch = Scratch::new();
    for file in fs::read_dir(shared("delphin/norsource/profiles/igtest-ace")).unwrap() {
        let file = file.unwrap();
        scratch.write(&format!("p/{}", file.file_name().display()), fs::read(file.path()).unwrap());
    }
    scored(&scratch.path("p")).commit().unwrap();
    assert_eq!(python(JOINED, &[&scratch.path("p")]), json!([180, ["-1", "0.5"], 2]));
}

#[test]
fn rank_writes_the_score_table_only_if_every_item_is_ranked() {
    let scratch = Scratch::new();
    let model = scratch.write("longest.weights", "1 word-count");
    let results = "1@4@@One.@\n1@7@@One more.@\n";
    let tables = [("item", "x@5"), ("parse", "1@5"), ("result", results), ("score", "old")];
    let path = profile(&scratch, "p", &tables);
    let table = || fs::read_to_string(scratch.path("p/score")).unwrap();
    let needs_trees = scratch.write("trees.weights", "1 1 (0) a b");
    fails(&["rank", &path, "--write-scores", "--model", &needs_trees], &["needs a derivation"]);
    assert_eq!(table(), "old");
    run(&["rank", &path, "--write-scores", "--model", &model]);
    assert_eq!(table(), "1@4@-1@realrank@2@1\n1@7@-1@realrank@1@2\n");
}

#[test]
fn a_profile_is_scored_once_however_it_is_named() {
    let scratch = Scratch::new();
    let model = scratch.write("longest.weights", "1 word-count");
    let path = profile(&scratch, "p", &[("item", "x@5"), ("parse", "1@5"), ("result", "1@4@@A.@")]);
    scratch.write("all/virtual", "p\n");
    for other in ["p", "all", "all/../p"] {
        let table = scratch.write("p/score", "old");
        run(&["rank", &path, &scratch.path(other), "--write-scores", "--model", &model]);
        assert_eq!(fs::read_to_string(table).unwrap(), "1@4@-1@realrank@1@1\n");
    }
}

#[cfg(unix)]
#[test]
fn a_score_table_that_is_a_link_is_written_through() {
    for exists in [true, false] {
        let scratch = Scratch::new();
        let path = profile(&scratch, "p", &GENERATED);
        scratch.write(if exists { "store/rows" } else { "store/other" }, "old");
        std::os::unix::fs::symlink("../store/rows", scratch.path("p/score")).unwrap();
        scored(&path).commit().unwrap();
        assert!(Path::new(&scratch.path("p/score")).is_symlink());
        assert_eq!(fs::read_to_string(scratch.path("store/rows")).unwrap().lines().count(), 5);
    }
}

#[test]
fn a_table_with_rows_missing_is_not_written() {
    let scratch = Scratch::new();
    let (path, old) = (profile(&scratch, "p", &GENERATED), scratch.write("p/score", "old"));
    let tables = ScoreTables::new(&[path.into()], Encoding::default()).unwrap();
    assert!(tables.commit().unwrap_err().to_string().contains("parse 2 was not ranked"));
    assert_eq!(fs::read_to_string(old).unwrap(), "old");
}

#[test]
fn the_zero_that_art_writes_for_no_text_is_no_sentence() {
    let scratch = Scratch::new();
    let results = r#"1@0@(1 a 0 0 1 ("dogs"))@0@0
2@0@(2 r 0 0 2 (1 n 0 0 1 ("0")) (1 a 0 1 2 ("dogs")))@0@("S")
3@0@(1 n 0 0 1 ("0"))@0@0
3@1@(1 z 0 0 1 ("zero"))@zero@0"#;
    let tables =
        [("item", "dogs@1\n0 dogs@2\nnil@3"), ("parse", "1@1\n2@2\n3@3"), ("result", results)];
    let items = convert(&[&profile(&scratch, "p", &tables)]);
    assert_eq!(column(&items, "string"), json!([["dogs"], ["0 dogs"], ["0", "zero"]]));
}

#[test]
fn a_limit_in_the_parse_table_is_reported() {
    let scratch = Scratch::new();
    let parses = "ran out of RAM while unpacking@1@10\nunpack edge limit exhausted (9 pedges)@2@20\n\
                  no lexicon entries for: \"x\"@3@30\n0@4@40\n";
    let relations = RELATIONS.replace("parse:\n", "parse:\n  error :string\n");
    profile(&scratch, "p", &GENERATED);
    let path = profile(&scratch, "p", &[("relations", &relations), ("parse", parses)]);
    let Printed { out, notes } = run(&["convert", &path]);
    assert_eq!(notes.lines().count(), 1, "{notes}");
    assert!(notes.contains("item 10: the search stopped at a limit (ran out of RAM"), "{notes}");
    let marks = Value::from_iter(json_lines(&out).iter().map(|item| item["complete"].clone()));
    assert_eq!(marks, json!([false, false, null, null]));
}

#[test]
fn results_that_the_generator_counted_and_withheld_are_an_error() {
    let scratch = Scratch::new();
    let relations = RELATIONS.replace("parse:\n", "parse:\n  readings :integer\n");
    let with = |parses| {
        profile(&scratch, "p", &GENERATED);
        profile(&scratch, "p", &[("relations", &relations), ("parse", parses)])
    };
    assert_eq!(convert(&[&with("3@1@10\n5@2@20\n5@3@30\n")]).len(), 4);
    assert_eq!(convert(&[&with("3@1@10\n2@2@20\n0@3@30\n")]).len(), 4);
    fails(&["convert", &with("3@1@10\n5@2@20\n7@3@30\n")], &["item 30: ACE found 2", "without -n"]);
}

#[test]
fn a_profile_without_results_says_whether_it_was_processed() {
    let scratch = Scratch::new();
    let (items, output) = (("item", "One.@10\n"), scratch.path("output"));
    for (path, cause) in [
        (profile(&scratch, "bare", &[items]), "run the generator or parser first"),
        (profile(&scratch, "run", &[items, ("parse", "1@10"), ("result", "")]), "found nothing"),
    ] {
        fails(&["treebank", "label", &path, "-o", &output], &[cause]);
        fails(&["train", &path, "-o", &output], &[cause]);
    }
}

#[test]
fn a_profiles_grammatical_sentences_are_text_for_a_language_model() {
    let scratch = Scratch::new();
    let relations = RELATIONS.replace("item:\n", "item:\n  i-wf :integer\n");
    let items = "1@Dogs bark.@10\n0@Dogs barks.@20\n2@Cats\\shome.@30\n";
    let path = profile(&scratch, "p", &[("relations", &relations), ("item", items)]);
    let built = [path, scratch.write("text", "Dogs bark.\nCats@home.\n")].map(|text| {
        run(&["lm", "build", &text, "-o", &scratch.path("lm")]);
        fs::read(scratch.path("lm")).unwrap()
    });
    assert_eq!(built[0], built[1]);
}
