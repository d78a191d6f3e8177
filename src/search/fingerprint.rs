//! A hash of a text that can be worked out from those of its parts (Karp and Rabin 1987).

use crate::data::forest::{Joints, TextSpan};

const PRIME: u64 = (1 << 61) - 1;
const BASE: u64 = 0x1e37_79b9_7f4a_7c15;

/// The default is that of the empty text.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(Option<(Polynomial, Joints)>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Polynomial {
    value: u64,
    /// The base to the power of the text's length.
    shift: u64,
}

impl Polynomial {
    fn of(text: &str) -> Self {
        let bytes = text.bytes().map(|byte| Self { value: byte.into(), shift: BASE });
        bytes.fold(Self { value: 0, shift: 1 }, Self::then)
    }

    fn then(self, next: Self) -> Self {
        let shifted =
            |value: u64| (u128::from(value) * u128::from(next.shift) % u128::from(PRIME)) as u64;
        Self { value: (shifted(self.value) + next.value) % PRIME, shift: shifted(self.shift) }
    }
}

impl Fingerprint {
    pub(super) fn of(word: TextSpan<'_>) -> Self {
        Self((!word.text.is_empty()).then(|| (Polynomial::of(word.text), word.joints)))
    }

    pub(super) fn then(self, next: Self) -> Self {
        let (Some((left, joints)), Some((right, next_joints))) = (self.0, next.0) else {
            return Self(self.0.or(next.0));
        };
        let gap = Polynomial::of(joints.gap_before(next_joints));
        Self(Some((left.then(gap).then(right), joints.with(next_joints))))
    }

    /// That of the same text as a whole sentence, which has nothing to join.
    pub(super) fn of_sentence(self) -> Self {
        Self(self.0.map(|(text, _)| (text, Joints::default())))
    }
}
