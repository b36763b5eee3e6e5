//! The one tree that every ant runs, from the top, in every step.
//!
//! In a `first` the first branch that applies wins, so its order is the order of urgency.

use std::sync::LazyLock;

use npcraft_behavior_tree::{
    Behavior, Tree, action, condition, cooldown, force_success, reactive_selector as first,
    reactive_sequence as all,
};

use super::ant::{Caste, Job, Remains};
use super::scents::Scent::{self, Death, Food, Home, Hunger, Threat};
use super::turn::{Goal, Turn};

type Branch = Behavior<Turn<'static>>;

pub static MIND: LazyLock<Tree<Turn>> = LazyLock::new(|| {
    let branches = [
        all([when("dead", |turn| !turn.me().is_alive()), dead()]).named("dead"),
        all([is(Caste::Worker), calls(), worker()]).named("worker"),
        all([is(Caste::Soldier), calls(), soldier()]).named("soldier"),
        all([is(Caste::Queen), calls(), queen()]).named("queen"),
    ];
    Tree::new(first(branches)).expect("the tree is within the limits")
});

fn dead() -> Branch {
    let is_lying = when("lying", |turn| turn.me().remains() == Some(Remains::Lying));
    all([
        act("drop everything", |turn| turn.drop_everything()),
        force_success(all([is_lying, write(Death)])),
    ])
}

/// What any living ant writes, whatever else it does.
fn calls() -> Branch {
    all([
        force_success(all([attacked(), write(Threat)])),
        force_success(all([hungry(), write(Hunger)])),
    ])
}

/// Her calls are so strong that they are the alarm, and the call for food. She lays only at peace.
fn queen() -> Branch {
    let interval = |turn: &Turn| turn.settings.lay_seconds;
    let lay = cooldown(interval, act("lay", |turn| turn.lay()));
    all([write(Home), first([attacked().named("alarm"), hungry().named("call for food"), lay])])
}

fn soldier() -> Branch {
    first([act("fight", |turn| turn.fight()), follow(Threat), keep_home()])
}

fn worker() -> Branch {
    first([
        all([works_as(Job::Feeder), feeder()]).named("feeder"),
        all([works_as(Job::Cleaner), cleaner()]).named("cleaner"),
        all([works_as(Job::Scavenger), scavenger()]).named("scavenger"),
        act("take a job", |turn| turn.take_job()),
        keep_home(),
    ])
}

fn feeder() -> Branch {
    let work = first([
        all([when("empty", |turn| turn.me().stomach == 0), go_idle()]),
        act("feed another", |turn| turn.feed_another()),
        eat(),
        follow(Hunger),
        keep_home(),
    ]);
    all([force_success(act("lay the food trail", |turn| turn.lay_trail(Food))), work])
}

fn cleaner() -> Branch {
    let carry = first([
        all([act("put it down", |turn| turn.put_down()), go_idle()]),
        act("walk to the garbage", |turn| turn.head_for(Goal::Garbage)),
    ]);
    first([
        all([when("carrying", |turn| turn.me().load.is_some()), carry]),
        act("pick up a body", |turn| turn.pick_up()),
        follow(Death),
        keep_home(),
    ])
}

fn scavenger() -> Branch {
    first([
        act("become a feeder when full", |turn| turn.become_feeder()),
        all([act("take food", |turn| turn.take_food()), write(Food)]),
        eat(),
        all([
            force_success(act("lay the home trail", |turn| turn.lay_trail(Home))),
            first([
                act("go to food in sight", |turn| turn.approach_food()),
                all([act("trust the trail", |turn| turn.trusts(Food)), follow(Food)]),
                act("search", |turn| turn.head_for(Goal::Search)),
            ]),
        ]),
    ])
}

/// Goes home, and strolls about there.
fn keep_home() -> Branch {
    first([
        all([
            when("at home", |turn| turn.is_at_home()),
            act("stroll", |turn| turn.head_for(Goal::Stroll)),
        ]),
        follow(Home),
        act("search", |turn| turn.head_for(Goal::Search)),
    ])
}

fn eat() -> Branch {
    all([hungry(), act("eat", |turn| turn.eat_own_store())])
}

fn go_idle() -> Branch {
    act("go idle", |turn| turn.change_job(Job::Idle))
}

/// Fails if it smells none.
fn follow(scent: Scent) -> Branch {
    act("follow a scent", move |turn| turn.smells(scent) && turn.head_for(Goal::Scent(scent)))
}

fn write(scent: Scent) -> Branch {
    act("write a scent", move |turn| turn.write(scent, 1.0))
}

fn is(caste: Caste) -> Branch {
    when(caste.name(), move |turn| turn.me().caste == caste)
}

fn works_as(job: Job) -> Branch {
    when("has the job", move |turn| turn.me().job == job)
}

fn attacked() -> Branch {
    when("attacked", |turn| turn.me().shock > 0)
}

fn hungry() -> Branch {
    when("hungry", |turn| turn.me().is_hungry())
}

fn when(name: &str, holds: impl Fn(&Turn) -> bool + Send + Sync + 'static) -> Branch {
    condition(move |turn: &Turn| holds(turn)).named(name)
}

/// A deed that says whether it could be done.
fn act(name: &str, deed: impl Fn(&mut Turn) -> bool + Send + Sync + 'static) -> Branch {
    action(move |turn: &mut Turn| deed(turn).into()).named(name)
}
