//! The search of forests through the Rust API. `src/search/tests` checks it against enumeration.

use std::collections::BTreeMap;

use realrank::{Alternative, ErrorKind, Forest, ForestWord, Ranker, RankerBuilder, ScoredTree};

use crate::fixtures::{ARPA, MEM, assert_fails, import, lm};

const CHOICES: usize = 70;

fn word(entry: &str, form: &str) -> Alternative {
    let (entry, form) = (Some(entry.into()), Some(form.into()));
    Alternative::Word(ForestWord { entry, form, ..ForestWord::default() })
}

fn rule(name: &str, daughters: impl IntoIterator<Item = usize>) -> Alternative {
    Alternative::Rule { name: Some(name.into()), daughters: daughters.into_iter().collect() }
}

/// Words that are each a noun or a verb, as `forms` spell them, under rules of three shapes.
fn independent_choices(count: usize, [noun, verb]: [&str; 2]) -> [Forest; 3] {
    let words = vec![vec![word("dog_n1", noun), word("bark_v1", verb)]; count];
    let flat = vec![vec![rule("s", 0..count)]];
    let earlier = |next: usize| if next == 1 { 0 } else { count + next - 2 };
    let chain = (1..count).map(|next| vec![rule("s", [earlier(next), next])]);
    let balanced = (0..count - 1).map(|pair| vec![rule("s", [2 * pair, 2 * pair + 1])]);
    [flat, chain.collect(), balanced.collect()]
        .map(|rules| Forest::new([words.clone(), rules].concat()).unwrap())
}

fn with_both() -> RankerBuilder {
    Ranker::builder().model(import(MEM).unwrap()).lm(lm(ARPA)).lm_weight(1.0)
}

fn best(ranker: &Ranker, forest: &Forest, count: usize, distinct: bool) -> Vec<ScoredTree> {
    ranker.search(forest, distinct).unwrap().take(count).map(Result::unwrap).collect()
}

#[test]
fn the_work_grows_with_the_forest_and_not_with_its_trees() {
    for count in [CHOICES, 4 * CHOICES] {
        let ranker = with_both().search_limit(150 * count as u64).build().unwrap();
        for forest in independent_choices(count, ["dogs", "bark"]) {
            assert_eq!(forest.tree_count(), 2f64.powi(count as i32));
            let found = best(&ranker, &forest, 10, false);
            assert_eq!(found[0].tree.string, vec!["dogs bark"; count / 2].join(" "));
            assert!(found.len() == 10 && found[0].score > found[1].score);
        }
    }
}

#[test]
fn countless_trees_of_one_string_count_once() {
    for forest in independent_choices(CHOICES, ["dogs", "dogs"]) {
        let ranker = with_both().build().unwrap();
        let [only] = &best(&ranker, &forest, 5, true)[..] else { panic!("there is one string") };
        assert_eq!(only.score, best(&ranker, &forest, 1, false)[0].score);
    }
}

#[test]
fn a_subtree_keeps_its_id_and_no_other_has_it() {
    let [_, _, forest] = independent_choices(4, ["dogs", "bark"]);
    let mut by_id = BTreeMap::new();
    for found in best(&with_both().build().unwrap(), &forest, usize::MAX, false) {
        let mut motherless: Vec<String> = Vec::new();
        for subtree in &found.tree.subtrees {
            let daughters = forest.nodes()[subtree.node][subtree.alternative].daughters().len();
            let below = motherless.split_off(motherless.len() - daughters).concat();
            let spelt = format!("({} {}{below})", subtree.node, subtree.alternative);
            assert_eq!(by_id.entry(subtree.id).or_insert(spelt.clone()), &spelt);
            motherless.push(spelt);
        }
    }
    // Four words in two ways, two pairs in four, and the whole in sixteen.
    assert!(by_id.into_keys().eq(0..4 * 2 + 2 * 4 + 16));
}

#[test]
fn past_the_limit_it_says_so_and_what_came_before_is_exact() {
    let [_, forest, _] = independent_choices(CHOICES, ["dogs", "bark"]);
    let limited = |steps| with_both().search_limit(steps).build().unwrap();
    assert_fails(
        limited(100).search(&forest, false),
        "limit of 100 steps; raise it with `search_limit`",
    );

    let mut found: Vec<_> = limited(20_000).search(&forest, false).unwrap().collect();
    assert_eq!(found.pop().unwrap().unwrap_err().kind(), ErrorKind::Limit);
    let found: Vec<_> = found.into_iter().map(Result::unwrap).collect();
    assert!(found.len() > 10);
    assert_eq!(found, best(&with_both().build().unwrap(), &forest, found.len(), false));
}

#[test]
fn each_tree_of_a_wide_node_takes_only_a_few_steps() {
    const WIDTH: usize = 2000;
    let wide = (0..WIDTH).map(|index| word("dog_n1", &format!("dog{index}"))).collect();
    let nodes = vec![wide, vec![word("bark_v1", "bark")], vec![rule("s", [1, 0, 1])]];
    let ranker = with_both().search_limit(50 * WIDTH as u64).build().unwrap();
    assert_eq!(best(&ranker, &Forest::new(nodes).unwrap(), usize::MAX, false).len(), WIDTH);
}

#[test]
fn more_of_the_best_than_a_list_may_hold_are_refused_before_the_search() {
    let ranker = with_both().search_limit(1).build().unwrap();
    let search = |forms, top| {
        let [forest, ..] = independent_choices(CHOICES, forms);
        ranker.best(&forest, top)
    };
    assert_fails(search(["dogs", "bark"], usize::MAX), "1000000 candidates; ask for fewer");
    assert_fails(search([&"dogs ".repeat(1000), "bark"], 100_000), "2 GiB; ask for fewer");
}

#[test]
fn a_deep_forest_needs_no_deep_stack() {
    let [_, chain, _] = independent_choices(5000, ["dogs", "bark"]);
    let ranker = with_both().build().unwrap();
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    let found = thread.spawn(move || best(&ranker, &chain, 3, true)).unwrap().join().unwrap();
    assert_eq!(found[2].tree.subtrees.len(), 9999);
}

#[test]
fn a_small_forest_of_giant_trees_is_refused() {
    let doubling = (0..60).map(|node| vec![rule("s", [node, node])]);
    let nodes = [vec![word("dog_n1", "dogs")]].into_iter().chain(doubling);
    assert_fails(Forest::new(nodes.collect()), "a tree larger than the limit of 16 MiB");
}

#[test]
fn a_model_of_derivations_refuses_a_forest_of_words() {
    let word = ForestWord { surface: Some("dogs".into()), ..ForestWord::default() };
    let forest = Forest::new(vec![vec![Alternative::Word(word)]]).unwrap();
    assert_fails(with_both().build().unwrap().search(&forest, false), "has only words");
}

#[test]
fn text_without_spaces_is_searched_within_the_usual_limit() {
    let joined = |surface: &str| {
        let surface = Some(surface.into());
        Alternative::Word(ForestWord { surface, no_space_before: true, ..ForestWord::default() })
    };
    let words = vec![vec![joined("狗"), joined("猫咪"), joined("叫")]; CHOICES];
    let sentence = vec![Alternative::Rule { name: None, daughters: (0..CHOICES).collect() }];
    let forest = Forest::new([words, vec![sentence]].concat()).unwrap();
    let arpa = "\\data\\\nngram 1=6\n\n\\1-grams:\n-1\t<s>\n-1\t</s>\n-5\t<unk>\n\
                -2\t狗\n-1\t猫咪\n-3\t叫\n\n\\end\\\n";
    let strings =
        Ranker::builder().model(import("0.5 marks closes 狗 。\n").unwrap()).lm_weight(1.0);
    for builder in [Ranker::builder(), strings] {
        let ranker = builder.lm(lm(arpa)).build().unwrap();
        assert_eq!(best(&ranker, &forest, 1, false)[0].tree.string, "猫咪".repeat(CHOICES));
    }
}
