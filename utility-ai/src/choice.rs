//! What a reasoner answers.

/// A task that has won.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Its index among the reasoner's [tasks](crate::Reasoner::tasks).
    pub task: usize,
    /// The id of its target, if it is [over](crate::Task::over) targets.
    pub target: Option<u64>,
    /// Its score. In a [`Decision`] that includes penalty and inertia, and is 0 for a task that goes
    /// on only because it [must finish](crate::Task::must_finish).
    pub score: f32,
}

/// What an agent is to do now.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Decision {
    /// Stop what was running, and begin this. It may be the same task with a better target.
    Start(Choice),
    /// Go on as before.
    Continue(Choice),
    /// Stop what was running: every task is ruled out.
    Nothing,
}

impl Decision {
    /// What runs from now on.
    pub fn choice(self) -> Option<Choice> {
        match self {
            Self::Start(choice) | Self::Continue(choice) => Some(choice),
            Self::Nothing => None,
        }
    }

    /// The index of the task that runs from now on.
    pub fn task(self) -> Option<usize> {
        self.choice().map(|choice| choice.task)
    }
}
