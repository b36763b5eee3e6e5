//! The name that was probably meant.

use alloc::format;
use alloc::string::String;

/// A suggestion is compared with every known name, so only this many names get one.
pub(super) const MAX_SUGGESTIONS: usize = 100;

/// Comparing two names takes the product of their lengths, and nobody types a longer one.
const MAX_LENGTH: usize = 64;

/// The known name that is the fewest slips away, if no more than a third of the letters are wrong.
/// Letter case is no slip, and the first of equals wins.
pub(super) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > MAX_LENGTH {
        return None;
    }
    let name = name.to_lowercase();
    (known.filter(|other| other.len() <= MAX_LENGTH))
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other))
        .filter(|(slips, other)| 3 * slips <= name.len().max(other.len()))
        .min_by_key(|&(slips, _)| slips)
        .map(|(_, other)| other)
}

/// The end of a message about an unknown name, or nothing.
pub(super) fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(name, known).map(|other| format!("; did you mean `{other}`?")).unwrap_or_default()
}
