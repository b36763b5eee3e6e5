//! Misspelt blackboard names, and what a table of keys tells a reader about them.

use npcraft_behavior_tree::blackboard::{Keys, is_misspelling};

#[test]
fn a_slip_of_one_letter_or_of_case_is_a_misspelling() {
    let longest = "a".repeat(63);
    for (one, other) in [
        ("hp", "HP"),
        ("max_speed", "MaxSpeed"),
        ("pos_x", "PosX"),
        ("Amo", "Ammo"),
        ("Fule", "Fuel"),
        ("Helth", "Health"),
        ("Spee", "Speed"),
        ("BatSped", "BatSpeed"),
        ("sped_of_bat", "speed_of_bat"),
        ("is_lert", "is_alert"),
        ("Slto2", "Slot2"),
        (&longest, &format!("{longest}a")),
    ] {
        assert!(is_misspelling(one, other) && is_misspelling(other, one), "{one}, {other}");
    }
}

#[test]
fn names_that_differ_on_purpose_are_no_misspellings() {
    let too_long = "a".repeat(64);
    for (one, other) in [
        ("Health", "Health"),
        ("Health", "Wealth"),
        ("Lock", "Block"),
        ("Bear", "Boar"),
        ("Fro", "For"),
        ("Of", "Off"),
        ("BatCount", "BoatCount"),
        ("count_of_bat", "count_of_boat"),
        ("EnemyBatCount", "EnemyBoatCount"),
        ("IsArm", "IsWarm"),
        ("Slot1", "Slot11"),
        ("Slot12", "Slot21"),
        ("Index", "IndexX"),
        ("index", "index_x"),
        ("Helt", "Health"),
        (&too_long, &format!("{too_long}a")),
    ] {
        assert!(!is_misspelling(one, other) && !is_misspelling(other, one), "{one}, {other}");
    }
}

#[test]
fn a_reader_learns_of_a_correction_whichever_name_comes_first() {
    for is_game_first in [true, false] {
        let mut keys = Keys::new();
        if is_game_first {
            keys.key("Health");
        }
        let [misspelt, other] = ["Helth", "Ammo"].map(|name| keys.key_to_read(name).1.unwrap());
        assert_eq!(misspelt.correction().is_some(), is_game_first);
        keys.key("Health");
        keys.key("helth");
        assert_eq!([misspelt.correction(), other.correction()], [Some("Health".into()), None]);
        assert!(!misspelt.is_confirmed() && keys.key_to_read("Health").1.is_none());

        keys.key("Helth");
        assert!(misspelt.is_confirmed() && misspelt.correction().is_none());
        assert!(keys.key_to_read("Helth").1.is_none());
    }
}

#[test]
fn a_name_that_only_readers_use_corrects_no_other_until_it_is_confirmed() {
    let mut keys = Keys::new();
    let [_, misspelt] = ["Health", "Helth"].map(|name| keys.key_to_read(name).1.unwrap());
    assert_eq!(misspelt.correction(), None);
    keys.find("Health");
    assert_eq!(misspelt.correction(), Some("Health".into()));
}

#[test]
fn a_table_knows_how_it_was_made_and_the_first_unit_of_each_entry() {
    let tables = [Keys::new(), Keys::from_iter(["a"]), Keys::strict(["a"])];
    let facts = tables.map(|keys| [keys.is_declared(), keys.is_strict(), keys.find("a").is_some()]);
    assert_eq!(facts, [[false; 3], [true, false, true], [true; 3]]);

    let mut keys = Keys::new();
    let units = [("a", "metres"), ("a", "seconds"), ("a", "metres"), ("b", "seconds")];
    assert_eq!(units.map(|(name, unit)| keys.state_unit(name, unit)), [true, false, true, true]);
}
