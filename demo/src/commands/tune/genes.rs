//! Tasks as a row of genes, and back.
//!
//! Each weight that is not zero is a gene from −1 to 1, so even its sign may change. A sum has one more
//! gene, for what the sizes of its weights add up to. So one mutation can make a whole task less welcome,
//! and no score passes 100.

use std::ops::RangeInclusive;

use npcraft_utility_ai::{Combine, Priority, Task};

/// The genes of the tasks as they are, each with its range.
pub fn encode(tasks: &[Task]) -> (Vec<f32>, Vec<RangeInclusive<f32>>) {
    let genes = tasks.iter().flat_map(|task| {
        let weights = task
            .attributes
            .iter()
            .map(|attribute| attribute.weight)
            .filter(|&weight| weight != 0.0);
        let total = task.priority.map_or(total(task), Priority::total);
        let total = (task.combine == Combine::Sum).then_some((total, 0.0..=total.max(1.0)));
        weights.map(|weight| (weight, -1.0..=1.0)).chain(total)
    });
    genes.unzip()
}

/// The tasks with these genes. Weights are rounded here, so that what is printed is what was tested.
pub fn decode(tasks: &[Task], genes: &[f32]) -> Vec<Task> {
    let (mut tasks, mut genes) = (tasks.to_vec(), genes.iter().copied());
    for task in &mut tasks {
        for attribute in task.attributes.iter_mut().filter(|attribute| attribute.weight != 0.0) {
            attribute.weight = genes.next().unwrap_or_default();
        }
        let mut scale = 1.0;
        if task.combine == Combine::Sum {
            (scale, task.priority) =
                (genes.next().unwrap_or_default() / total(task).max(1e-6), None);
        }
        for attribute in &mut task.attributes {
            attribute.weight =
                ((attribute.weight * scale * 1e3).round() / 1e3).clamp(-1.0, 1.0) + 0.0;
        }
    }
    tasks
}

fn total(task: &Task) -> f32 {
    task.attributes.iter().map(|attribute| attribute.weight.abs()).sum()
}
