//! Deadlines and cancelling. `benches/stopping.rs` measures how soon they take effect.

use std::thread;
use std::time::{Duration, Instant};

use realrank::lfg::packed_string;
use realrank::{Cancellation, Candidate, ErrorKind, Ranker};

use crate::fixtures::{ARPA, lm};

fn ranker() -> Ranker {
    Ranker::builder().lm(lm(ARPA)).search_limit(u64::MAX).build().unwrap()
}

#[test]
fn every_call_fails_after_a_stop_and_the_ranker_stays_usable() {
    let (ranker, cancellation) = (ranker(), Cancellation::default());
    let list = ["bark dogs", "dogs bark"].map(Candidate::from_string);
    let forest = packed_string::forest("{ bark dogs | dogs bark }").unwrap();
    let cancellable = ranker.with_cancellation(&cancellation);
    let mut search = cancellable.search(&forest, false).unwrap();
    assert!(search.next().unwrap().is_ok());
    cancellation.cancel();
    assert_eq!(search.next().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);

    let later = Instant::now() + Duration::from_secs(3600);
    for (stopped, kind) in [
        (cancellable.with_cancellation(&Cancellation::default()), ErrorKind::Cancelled),
        (ranker.with_deadline(Instant::now()).with_deadline(later), ErrorKind::TimedOut),
    ] {
        let stopped = stopped.in_context("Who?");
        let errors = [
            stopped.rank(&list).err(),
            stopped.score(&list[0]).err(),
            stopped.explain(&list, &[0]).err(),
            stopped.best(&forest, 1).err(),
            stopped.search(&forest, false).err(),
        ];
        assert_eq!(errors.map(|error| error.unwrap().kind()), [kind; 5]);
    }
    assert_eq!(ranker.with_deadline(later).rank(&list).unwrap().order, [1, 0]);
}

#[test]
fn a_search_that_would_never_end_is_stopped() {
    // Without spaces, each string is a state of its own.
    let endless = packed_string::forest(&"{a|b}".repeat(60)).unwrap();
    let soon = Instant::now() + Duration::from_millis(20);
    assert_eq!(
        ranker().with_deadline(soon).best(&endless, 1).unwrap_err().kind(),
        ErrorKind::TimedOut
    );

    let cancellation = Cancellation::default();
    let cancellable = ranker().with_cancellation(&cancellation);
    let searching = thread::spawn(move || cancellable.best(&endless, 1));
    thread::sleep(Duration::from_millis(20));
    cancellation.cancel();
    assert_eq!(searching.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_long_list_that_could_be_stopped_has_the_same_ranking() {
    let mut random = fastrand::Rng::with_seed(5);
    let candidate = |_| Candidate::from_string("dogs").base(random.u16(..5000).into());
    let list = Vec::from_iter((0..50_000).map(candidate));
    let cancellable = ranker().with_cancellation(&Cancellation::default());
    assert_eq!(cancellable.rank(&list).unwrap(), ranker().rank(&list).unwrap());
}
