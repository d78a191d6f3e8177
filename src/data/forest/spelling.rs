//! How a forest's words are joined into a string, and its names written in a derivation.

/// Whether a stretch of text joins its neighbours without a space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Joints {
    pub(crate) before: bool,
    pub(crate) after: bool,
}

impl Joints {
    /// What stands between this text and the next, if neither is empty.
    pub(crate) fn gap_before(self, next: Self) -> &'static str {
        if self.after || next.before { "" } else { " " }
    }

    /// Those of this text and the next together.
    pub(crate) fn with(self, next: Self) -> Self {
        Self { before: self.before, after: next.after }
    }
}

/// Some neighbouring words of a string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TextSpan<'a> {
    pub(crate) text: &'a str,
    pub(crate) joints: Joints,
}

impl TextSpan<'_> {
    /// Appends it to `out`, which has the `joints`. Empty text changes neither.
    pub(crate) fn append_to(self, out: &mut String, joints: &mut Joints) {
        if self.text.is_empty() {
            return;
        }
        if out.is_empty() {
            *joints = self.joints;
        } else {
            out.push_str(joints.gap_before(self.joints));
            *joints = joints.with(self.joints);
        }
        out.push_str(self.text);
    }
}

/// Appends the name of a rule, entry or type, so that a derivation's reader takes it as one name.
pub(super) fn push_name(name: &str, out: &mut String) {
    push_escaped(name, |byte| byte <= b' ' || b"()[|\"\\".contains(&byte), out);
}

pub(super) fn push_form(form: &str, out: &mut String) {
    out.push('"');
    push_escaped(form, |byte| matches!(byte, b'"' | b'\\'), out);
    out.push('"');
}

/// `is_special` picks ASCII bytes only.
fn push_escaped(text: &str, is_special: impl Fn(u8) -> bool, out: &mut String) {
    let mut copied = 0;
    for (at, _) in text.bytes().enumerate().filter(|&(_, byte)| is_special(byte)) {
        out.push_str(&text[copied..at]);
        out.push('\\');
        copied = at;
    }
    out.push_str(&text[copied..]);
}
