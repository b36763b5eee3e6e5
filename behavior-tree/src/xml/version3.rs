//! Rewrites a tree of version 3 in the words of version 4, so that nothing else need know of both.

use alloc::format;

use super::element::Element;
use super::ports::entry_name;

pub(super) fn upgrade(element: &mut Element) {
    match element.kind() {
        "RetryUntilSuccesful" => set_kind(element, "RetryUntilSuccessful"),
        "Parallel" => {
            rename(element, "success_threshold", "success_count");
            rename(element, "failure_threshold", "failure_count");
        }
        "SubTreePlus" => {
            set_kind(element, "SubTree");
            rename(element, "__autoremap", "_autoremap");
        }
        // Only version 4 has `_autoremap`. Such a file has merely left out its format.
        "SubTree" if element.get("_autoremap").is_none() => {
            for (port, text) in &mut element.attributes {
                let is_port = !(port.starts_with('_') || port == "ID" || port == "name");
                if is_port && !text.is_empty() && entry_name(port, text).is_none() {
                    *text = format!("{{{text}}}");
                }
            }
        }
        _ => {}
    }
    element.children.iter_mut().for_each(upgrade);
}

fn set_kind(element: &mut Element, kind: &str) {
    if element.category().is_some() {
        element.attributes.remove("ID");
    }
    element.tag = kind.into();
}

fn rename(element: &mut Element, old: &str, new: &str) {
    if element.get(new).is_none()
        && let Some(text) = element.attributes.remove(old)
    {
        element.attributes.insert(new.into(), text);
    }
}
