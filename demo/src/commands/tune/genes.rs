//! Tasks as a row of genes, and back.
//!
//! Each weight that is not zero is a gene from −1 to 1, so even its sign may change. A task that has
//! a priority has one more gene, which picks that. Any other sum keeps its total.

use std::ops::RangeInclusive;

use npcraft_utility_ai::{Combine, Priority, Task};

const PRIORITIES: [Priority; 3] = [Priority::Low, Priority::Medium, Priority::High];

/// The genes of the tasks as they are, each with its range.
pub fn encode(tasks: &[Task]) -> (Vec<f32>, Vec<RangeInclusive<f32>>) {
    let genes = tasks.iter().flat_map(|task| {
        let weights = task
            .attributes
            .iter()
            .map(|attribute| attribute.weight)
            .filter(|&weight| weight != 0.0);
        let rank = rank(task).map(|rank| (rank as f32 + 0.5, 0.0..=3.0));
        weights.map(|weight| (weight, -1.0..=1.0)).chain(rank)
    });
    genes.unzip()
}

/// The tasks with these genes. Weights are rounded here, so that what is printed is what was tested.
pub fn decode(tasks: &[Task], genes: &[f32]) -> Vec<Task> {
    let mut genes = genes.iter().copied();
    let mut tasks = tasks.to_vec();
    for task in &mut tasks {
        let (has_rank, old_total) = (rank(task).is_some(), total(task));
        for attribute in task.attributes.iter_mut().filter(|attribute| attribute.weight != 0.0) {
            attribute.weight = genes.next().unwrap_or_default();
        }
        let priority =
            has_rank.then(|| PRIORITIES[(genes.next().unwrap_or_default() as usize).min(2)]);
        let scale = match task.combine {
            Combine::Sum => priority.map_or(old_total, Priority::total) / total(task).max(1e-6),
            _ => 1.0,
        };
        for attribute in &mut task.attributes {
            attribute.weight =
                ((attribute.weight * scale * 1e3).round() / 1e3).clamp(-1.0, 1.0) + 0.0;
        }
        task.priority = task.priority.and(priority);
    }
    tasks
}

fn total(task: &Task) -> f32 {
    task.attributes.iter().map(|attribute| attribute.weight.abs()).sum()
}

/// The index of the priority that a task states, or that its weights add up to.
fn rank(task: &Task) -> Option<usize> {
    let stated = task.priority.map(Priority::total);
    let total = stated.or((task.combine == Combine::Sum).then(|| total(task)))?;
    PRIORITIES.iter().position(|priority| (priority.total() - total).abs() < 0.011)
}
