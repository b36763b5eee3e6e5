//! The components' builder methods, what a leaf can read, and what the replacement of a component resets.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::system::RunSystemOnce;
use npcraft_bevy::behavior_tree::blackboard::{Blackboard, Key};
use npcraft_bevy::navigation::Activity;
use npcraft_bevy::navmesh::{self, NavMesh};
use npcraft_bevy::utility_ai::{Keys, Reasoner, Task};

use crate::common::*;

#[test]
fn each_builder_method_sets_its_own_field() {
    let layers = NavLayers { member_of: 2, avoids: 6, makes_way_for: 4 };
    let unit = NavUnit::new(0.3, 2.0)
        .with_max_acceleration(5.0)
        .with_max_turn_rate(7.0)
        .with_priority(9)
        .with_layers(layers);
    assert_eq!(
        (unit.radius, unit.max_acceleration, unit.max_turn_rate, unit.priority, unit.layers),
        (0.3, Some(5.0), Some(7.0), 9, layers)
    );

    let flock = Flock::default().with_range(3.0).with_spacing(0.5).with_weights(5.0, 6.0, 7.0, 8.0);
    assert_eq!((flock.range, flock.spacing), (Some(3.0), Some(0.5)));
    assert_eq!(
        [flock.separation, flock.cohesion, flock.alignment, flock.seek],
        [5.0, 6.0, 7.0, 8.0]
    );
    let agent = SteeringAgent::new(0.3, 2.0).with_max_acceleration(5.0).with_max_turn_rate(7.0);
    assert_eq!((agent.radius, agent.max_acceleration, agent.max_turn_rate), (0.3, Some(5.0), 7.0));

    let baker = NavMeshBaker::new(0.3, 2.0).with_climb(0.15).with_slope(0.25);
    assert_eq!([baker.radius, baker.climb, baker.slope], [0.3, 0.15, 0.25]);
    let link = NavLink::two_way(Vec3::X, Vec3::Y).with_flags(3);
    assert_eq!((link.from, link.to, link.is_two_way, link.flags), (Vec3::X, Vec3::Y, true, 3));
    assert_eq!(NavGeometry::default().with_cost(4.0).cost, 4.0);

    let map = InfluenceMap::spreading(0.2).with_momentum(0.35).with_interval(0.45);
    assert_eq!((map.decay, map.momentum, map.interval), (Some(0.2), 0.35, 0.45));
    let thing = Perceivable::new("Player").with_light(0.5).with_height(1.5);
    assert_eq!((&*thing.tag, thing.light, thing.height), ("Player", 0.5, 1.5));
}

#[test]
fn a_leaf_knows_its_entity_its_time_step_and_each_write_to_its_board() {
    let leaf = action(|npc: &mut Npc| {
        let key = Key::named("mood");
        let mut revisions = vec![npc.revision(key)];
        npc.set(key, 1.into()).unwrap();
        revisions.push(npc.revision(key));
        Blackboard::remove(npc, key).unwrap();
        revisions.push(npc.revision(key));
        revisions.dedup();
        let facts = format!(
            "{} {} {:?} {}",
            npc.entity(),
            npc.dt(),
            Blackboard::get(npc, key),
            revisions.len()
        );
        note(npc, facts);
        Status::Running
    });
    let mut game = Game::in_2d();
    let agent = game.spawn((TreeAgent::new(&SharedTree::new(leaf).unwrap()), Board::default()));
    game.steps(1);
    assert_eq!(game.take_deeds(), [format!("{agent} {DT} None 3")]);
}

#[test]
fn a_new_sensor_knows_nothing_and_a_removed_reasoner_ends_its_task() {
    let sensor = || Sensor::new(Sight::cone(12.0, 8.0, 45.0), ["Player"]).unwrap();
    let reasoner = Reasoner::new([Task::new("Eat", [("Hunger", 1.0)])], &mut Keys::new()).unwrap();
    let mut game = Game::in_2d();
    game.spawn((Perceivable::new("Player"), at(3.0 * Vec3::X)));
    let guard = game.spawn((
        sensor(),
        UtilityAgent::new(&reasoner.into()),
        Board::default().with("Hunger", 70),
    ));
    game.until(|game| game.read::<Awareness>(guard).alertness == Alertness::Alert);
    assert!(game.read::<CurrentTask>(guard).is("Eat"));

    game.entity_mut(guard).remove::<(Sensor, UtilityAgent)>().insert(sensor());
    assert_eq!(game.read::<Awareness>(guard).alertness, Alertness::Unaware);
    assert!(!game.read::<CurrentTask>(guard).is("Eat"));
}

#[test]
fn a_game_can_read_a_units_activity_and_edit_its_mesh() {
    let room = [vec2(0.0, 0.0), vec2(10.0, 0.0), vec2(10.0, -10.0), vec2(0.0, -10.0)];
    let mut game = Game::in_2d();
    game.spawn(NavMap::from_outline(&[room], 0.3).unwrap());
    let unit = game.spawn((walker(cell(1, 1)), Destination::Point(cell(8, 8))));
    game.steps(9);
    let activity = game.run_system_once(move |navigation: Navigation| navigation.activity(unit));
    assert_eq!(activity.unwrap(), Some(Activity::Walking));

    let revision = game.map().flat_mesh().map(NavMesh::revision);
    assert_eq!(game.map().flat_mesh_mut().map(|mesh| mesh.revision()), revision);
    assert!(revision.is_some() && game.map().mesh_mut().is_none());
    let floor = [navmesh::Vec3::ZERO, navmesh::Vec3::X, navmesh::Vec3::Z];
    let mut map = NavMap::from_mesh(NavMesh::from_polygons(&floor, [[0, 2, 1]]).unwrap());
    assert!(map.mesh_mut().is_some() && map.flat_mesh_mut().is_none());
}

#[test]
fn a_flying_wanderer_leaves_the_plane_and_a_scene_remaps_a_target() {
    let mut game = Game::in_3d();
    let bird = game.spawn(SteeringAgent::new(0.3, 3.0).with(1.0, Steer::Wander).flying());
    let offset = vec3(0.0, 2.0, 0.0);
    let mut wingman = SteeringAgent::new(0.3, 6.0)
        .with(1.0, Steer::OffsetPursuit(Entity::PLACEHOLDER.into(), offset))
        .flying();
    MapEntities::map_entities(
        &mut wingman,
        &mut EntityHashMap::from([(Entity::PLACEHOLDER, bird)]),
    );
    let wingman = game.spawn(wingman);
    game.steps(300);
    assert!(game.position(bird).y.abs() > 0.1);
    assert!((1.5..2.5).contains(&game.position(wingman).distance(game.position(bird))));
    game.assert_no_faults();
}
