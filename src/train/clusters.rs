//! Which events must stay on one side of any split.
//!
//! Items are *twins* if they are equal, or have a right sentence in common. An item that is tested
//! after its twin, or another of its group, was trained on makes a model look better than it is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::event::Event;

/// A name for each event's cluster, which is all that twins and groups chain it to: the group of
/// the cluster's first event, or else that event's index.
pub(super) fn clusters(events: &[Event]) -> Vec<u64> {
    let firsts = first_linked(events, |event| {
        // A group may be called what some sentence says.
        event.twin_keys().chain(event.group.map(|group| !group))
    });
    firsts.into_iter().map(|first| events[first].group.unwrap_or(first as u64)).collect()
}

/// For each event from `first_held_out` on, whether training on the earlier ones gives it away.
/// Such events are left out, and so chain nothing: the rest of a held-out group can stay.
pub(super) fn given_away(events: &[Event], first_held_out: usize) -> Vec<bool> {
    let (training, held_out) = events.split_at(first_held_out);
    let groups: FxHashSet<u64> = training.iter().filter_map(|event| event.group).collect();
    let first_twins = first_linked(events, Event::twin_keys);
    let is_given_away = |(event, &first_twin): (&Event, &usize)| {
        first_twin < first_held_out || event.group.is_some_and(|group| groups.contains(&group))
    };
    held_out.iter().zip(&first_twins[first_held_out..]).map(is_given_away).collect()
}

/// For each event, the first one that a chain of shared keys leads to.
fn first_linked<'a, Keys: Iterator<Item = u64>>(
    events: &'a [Event],
    keys_of: impl Fn(&'a Event) -> Keys,
) -> Vec<usize> {
    // Each event points to an earlier one of its chain, and the first to itself.
    let mut earlier: Vec<usize> = (0..events.len()).collect();
    let mut first_with_key = FxHashMap::default();
    for (index, event) in events.iter().enumerate() {
        for key in keys_of(event) {
            let linked = *first_with_key.entry(key).or_insert(index);
            let [one, other] = [index, linked].map(|event| first_of_chain(&mut earlier, event));
            earlier[one.max(other)] = one.min(other);
        }
    }
    (0..events.len()).map(|event| first_of_chain(&mut earlier, event)).collect()
}

/// Shortens the way as it goes, so that no chain is followed twice.
fn first_of_chain(earlier: &mut [usize], mut event: usize) -> usize {
    while earlier[event] != event {
        earlier[event] = earlier[earlier[event]];
        event = earlier[event];
    }
    event
}
