//! Choices, contexts and selections.

use std::collections::BTreeSet;

use realrank::ErrorKind;
use realrank::lfg::xle::{outline, readings};
use realrank::limits::MAX_DEPTH;

use crate::{assert_fails, drawn, example, packed};

fn selected(choices: &str, equivalences: &str) -> Vec<String> {
    let readings = readings(&packed(choices, equivalences, "", "")).unwrap();
    readings.into_iter().filter(|it| it.selected).map(|it| it.choices).collect()
}

#[test]
fn each_reading_has_its_own_daughters() {
    let found = readings(&example()).unwrap();
    let marks: Vec<_> = found.iter().map(|it| (it.choices.as_str(), it.selected)).collect();
    assert_eq!(marks, [("A1", false), ("A2", true)]);
    assert!(found.iter().all(|it| it.string == "Kim watched birds with binoculars."));
    assert!(drawn(&found[0].term).contains("3:V=watched 3:NP 4:N=birds 4:PP"));
    assert!(drawn(&found[1].term).contains("3:V=watched 3:NP 4:N=birds 3:PP"));
    assert_fails(outline(&example()), "expand it");
}

#[test]
fn each_reading_has_its_own_string() {
    let tree = "cf(A1,subtree(9,'S',8,2)), cf(A1,subtree(8,'S',-,1)), cf(A2,subtree(7,'S',6,1)),
        cf(A2,subtree(6,'S',-,2)), cf(1,terminal(1,'go',[1])), cf(1,terminal(2,'now',[2])),
        cf(A1,surfaceform(1,'Go',1,3)), cf(A2,surfaceform(1,'go',1,3)), cf(1,surfaceform(2,'now',4,7))";
    let found = readings(&packed("choice([A1,A2],1)", "", "", tree)).unwrap();
    assert_eq!(Vec::from_iter(found.into_iter().map(|it| it.string)), ["Go now", "now go"]);
}

#[test]
fn selections_may_leave_several_readings_or_none() {
    let choices = "choice([A1,A2],1), choice([B1,B2],A1), choice([C1,C2],1)";
    assert_eq!(selected(choices, "select(A2,1)"), ["A2 C1", "A2 C2"]);
    assert_eq!(selected(choices, "select(B2,1), select(C1,1)"), ["A1 B2 C1"]);
    assert!(selected(choices, "select(A2,1), select(B1,1)").is_empty());
    assert!(selected(choices, "").is_empty());
}

#[test]
fn a_definition_may_come_after_its_use() {
    let choices = "choice([A1,A2,A3],1), choice([B1,B2],CV_002)";
    let equivalences = "define(CV_002,or(A1,CV_001)), define(CV_001,A3), select(B2,1)";
    assert_eq!(selected(choices, equivalences), ["A1 B2", "A3 B2"]);
}

#[test]
fn broken_contexts_are_errors() {
    for (choices, equivalences, cause) in [
        ("choice([A1,A2],B1)", "", "names the context B1"),
        ("choice([A1,A1],1)", "", "A1 is defined twice"),
        ("choice([],1)", "", "no alternatives"),
        ("choice([A1,A2],A2)", "", "cycle"),
        ("", "define(X,Y), define(Y,not(X))", "cycle"),
        ("choice([A1],xor(1,1))", "", "`or`, `and` or `not`"),
    ] {
        assert_fails(readings(&packed(choices, equivalences, "", "")), cause);
    }
}

type Names = BTreeSet<String>;
type Test = Box<dyn Fn(&Names) -> bool>;

fn random_context(names: &[String], depth: u32, random: &mut fastrand::Rng) -> (String, Test) {
    let kind = if names.is_empty() { 0 } else { random.u32(..3 + 2 * depth.min(2)) };
    let mut inner = || random_context(names, depth.saturating_sub(1), random);
    match kind {
        0 => ("1".to_owned(), Box::new(|_| true)),
        3 | 4 => {
            let [(a, one), (b, two), (c, three)] = [inner(), inner(), inner()];
            (format!("or({a},{b},{c})"), Box::new(move |set| one(set) || two(set) || three(set)))
        }
        5 => {
            let [(a, one), (b, two)] = [inner(), inner()];
            (format!("and({a},{b})"), Box::new(move |set| one(set) && two(set)))
        }
        6 => {
            let (text, test) = inner();
            (format!("not({text})"), Box::new(move |set| !test(set)))
        }
        _ => {
            let name = random.choice(names).unwrap().clone();
            (name.clone(), Box::new(move |set| set.contains(&name)))
        }
    }
}

#[test]
fn readings_are_those_that_splitting_sets_of_names_gives() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let (mut names, mut choices, mut sets) = (Vec::new(), Vec::new(), vec![Names::new()]);
        for letter in ('A'..).take(random.usize(1..7)) {
            let (context, holds) = random_context(&names, 3, &mut random);
            let new: Vec<_> = (1..=random.u32(1..4)).map(|it| format!("{letter}{it}")).collect();
            let split = |set: Names| match holds(&set) {
                true => new.iter().map(|name| &set | &Names::from([name.clone()])).collect(),
                false => vec![set],
            };
            sets = sets.into_iter().flat_map(split).collect();
            choices.push(format!("choice([{}],{context})", new.join(",")));
            names.extend(new);
        }
        let (context, holds) = random_context(&names, 3, &mut random);
        let found = readings(&packed(&choices.join(","), "", &format!("cf({context},mark)"), ""));
        let found = found.unwrap().into_iter().map(|it| (it.choices, it.term.contains("mark")));
        let expected = sets.iter().map(|set| (Vec::from_iter(set.clone()).join(" "), holds(set)));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
    }
}

fn binary_choices(count: usize) -> String {
    Vec::from_iter((0..count).map(|it| format!("choice([A{it},B{it}],1)"))).join(",")
}

#[test]
fn too_many_or_too_large_readings_are_refused_before_unpacking() {
    assert_fails(readings(&packed(&binary_choices(200), "", "", "")), "limit of 1000000");
    let large = format!("cf(1,note('{}'))", "x".repeat(1 << 20));
    assert_fails(readings(&packed(&binary_choices(10), "", &large, "")), "limit of 512 MiB");
    let many = vec!["cf(and(A0,B0),never)"; 10_000].join(",");
    assert_fails(readings(&packed(&binary_choices(15), "", &many, "")), "at least 32768 readings");
}

#[test]
fn nesting_costs_no_stack_up_to_the_limit() {
    let nested = |depth: usize| {
        let context = format!("{}A0{}", "or(B0,".repeat(depth), ")".repeat(depth));
        let fact = format!("cf({context},{}x{})", "f(".repeat(depth), ")".repeat(depth));
        readings(&packed(&binary_choices(1), "", &fact, ""))
    };
    let run = move || (nested(MAX_DEPTH).unwrap().len(), nested(MAX_DEPTH + 1).unwrap_err().kind());
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), (2, ErrorKind::Limit));
}
