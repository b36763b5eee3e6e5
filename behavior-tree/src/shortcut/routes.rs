//! The jumps of the shortcut, worked out when a tree is built.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use crate::Status;
use crate::statuses::Bits;

/// All that a simple node does with a child's success or failure.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Rule {
    /// Goes on to the next child on this status, and otherwise returns it.
    List { moves_on: Status, resumes: bool },
    /// Returns what the function makes of it.
    Map(fn(Status) -> Status),
}

/// What the shortcut knows of one node.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Route {
    /// Whether it is simple, and its parent is not.
    pub is_top: bool,
    pub(super) is_simple: bool,
    /// Where a jump to this node lands: on a leaf, or on a list that must choose where to resume.
    pub(super) landing: u32,
    /// The landing of its first child.
    pub(super) first_landing: u32,
    pub(super) own: Bits,
    /// After a success, and after a failure.
    pub(super) exits: [Exit; 2],
    /// The line on which it would end in a printed tree. That tells the nodes to the left of a leaf,
    /// which end earlier, from those above it.
    pub(super) end: u32,
    /// Whether it must succeed, or else fail, for its parent to go on.
    pub(super) is_in_sequence: bool,
}

/// What follows from a node's result.
#[derive(Debug, Clone, Copy)]
pub(super) struct Exit {
    /// The highest node that finishes with it.
    pub closes: Bits,
    pub next: Next,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Next {
    Node(u32),
    /// The top has finished.
    Return(Status),
}

const RESULTS: [Status; 2] = [Status::Success, Status::Failure];

/// The route of each node. Nodes are numbered level by level, so children come after their parent.
pub(crate) fn plan(children: &[Range<u32>], rules: &[Option<Rule>]) -> Vec<Route> {
    let mut routes: Vec<Route> = (0..).zip(rules).map(|(id, rule)| alone(id, rule)).collect();

    // From the leaves up: landings, and the number of lines that each node takes.
    let mut sizes = vec![1; routes.len()];
    for (id, children) in children.iter().enumerate().rev() {
        sizes[id] += children.clone().map(|child| sizes[child as usize]).sum::<u32>();
        let Some(rule) = rules[id] else { continue };
        routes[id].first_landing = routes[children.start as usize].landing;
        if !matches!(rule, Rule::List { resumes: true, .. }) {
            routes[id].landing = routes[id].first_landing;
        }
    }

    // From the root down: ends, and exits.
    routes[0].end = sizes[0];
    for (id, children) in children.iter().enumerate() {
        let (parent, mut end, mut next_landing) = (routes[id], routes[id].end, None);
        for child in children.clone().rev() {
            let route = &mut routes[child as usize];
            route.end = end;
            end -= sizes[child as usize];
            let Some(rule) = rules[id] else { continue };
            route.is_top = false;
            route.is_in_sequence = matches!(rule, Rule::List { moves_on: Status::Success, .. });
            route.exits = RESULTS.map(|status| match (rule, next_landing) {
                (Rule::List { moves_on, .. }, Some(landing)) if status == moves_on => {
                    Exit { closes: Bits::of(child), next: Next::Node(landing) }
                }
                (Rule::List { .. }, _) => parent.exits[status as usize],
                (Rule::Map(map), _) => parent.exits[map(status) as usize],
            });
            next_landing = Some(route.landing);
        }
    }
    routes
}

/// The route of a node that has neither parent nor children.
fn alone(id: u32, rule: &Option<Rule>) -> Route {
    Route {
        is_top: rule.is_some(),
        is_simple: rule.is_some(),
        landing: id,
        first_landing: id,
        own: Bits::of(id),
        exits: RESULTS.map(|status| Exit { closes: Bits::of(id), next: Next::Return(status) }),
        end: 0,
        is_in_sequence: false,
    }
}
