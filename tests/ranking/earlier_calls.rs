//! A ranker keeps work between calls with one candidate. Nothing that a caller sees may show it.

use realrank::{Candidate, Ranker};

use crate::fixtures::*;

/// A tree from few parts, so that subtrees recur. The lexicon lacks one of its entries.
fn random_tree(random: &mut fastrand::Rng, rules: &[&str], depth: usize) -> String {
    if depth == 0 {
        let entry = ["dog_n1", "bark_v1", "dog_n1", "bark_v1", "cat_n1"][random.usize(..5)];
        return format!("(1 {entry} 0 -1 -1 (\"{}\"))", ["Dogs", "bark"][random.usize(..2)]);
    }
    let daughters: Vec<String> =
        (0..random.usize(1..3)).map(|_| random_tree(random, rules, depth - 1)).collect();
    format!("(2 {} 0 -1 0 {})", rules[random.usize(..rules.len())], daughters.join(" "))
}

#[test]
fn a_result_does_not_depend_on_earlier_calls() {
    let more_rules: String = (0..50).map(|rule| format!("1 1 (0) rule{rule} noun\n")).collect();
    let weights = "1.5 1 (0) s noun verb\n0.25 1 (1) s rule1 verb\n2 11 (2 1) verb $\n";
    let model = import(&format!("{weights}{more_rules}")).unwrap();
    let new_ranker = || Ranker::builder().model(model.clone()).build().unwrap();
    let used = new_ranker();
    let mut random = fastrand::Rng::with_seed(3);
    let (mut refusals, mut unknown_entries) = (0, 0);
    for call in 0..3000 {
        // The later calls run undisturbed, until the kept work reaches its bound several times.
        let disturbance = if call < 500 { random.usize(..10) } else { usize::MAX };
        let rules: &[&str] = match disturbance {
            0 => &["a", "b", "c", "d", "e", "f"],
            _ => &["s", "rule1", "rule2", "new"],
        };
        let depth = random.usize(..6);
        let trees = [(); 2].map(|()| random_tree(&mut random, rules, depth));
        let list: Vec<_> = match disturbance {
            1 => vec![&trees[0][..trees[0].len() - 1]],
            2 => vec![&trees[0], &trees[1]],
            _ => vec![&trees[0]],
        };
        let list: Vec<_> = list.iter().map(|tree| Candidate::with_derivation("", tree)).collect();
        let rank = |ranker: &Ranker| ranker.rank(&list).map_err(|error| error.to_string());
        let result = rank(&used);
        assert_eq!(result, rank(&new_ranker()), "{list:?}");
        match result {
            Ok(ranking) => unknown_entries += ranking.unknown_entries.len(),
            Err(message) => refusals += usize::from(message.contains("another grammar")),
        }
    }
    assert!(refusals > 0 && unknown_entries > 0);
}

#[test]
fn the_work_kept_between_calls_is_bounded() {
    let ranker = ranker(MEM);
    let before = crate::counting_allocator::HELD_BYTES.get();
    for number in 0..20_000 {
        let tree = DOGS_BARK.replace("Dogs", &format!("{number:0200}"));
        ranker.score(&Candidate::with_derivation("", &tree)).unwrap();
    }
    assert!(crate::counting_allocator::HELD_BYTES.get() - before < 2 << 20);
}
