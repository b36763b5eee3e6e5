//! A steady step allocates nothing.

use npcraft_formations::*;

use crate::field::Field;
use crate::maps::drill;

#[test]
fn a_steady_step_allocates_nothing_on_the_march_or_at_rest() {
    for mode in [Mode::TwoLevel, Mode::Scalable] {
        let mut field = Field::new(Wedge::default(), 20, mode);
        field.drill = drill().with_automatic(true).with_mode(mode);
        field.build(&[[-50.0, 25.0, 90.0, 30.0], [20.0, 6.0, 22.0, 8.0]]);
        field.march(&[[60.0, 0.0]]);
        field.run(25.0);
        assert_eq!(allocation_counter::measure(|| field.run(10.0)).count_total, 0, "{mode:?}");
        field.run(30.0);
        assert_eq!(allocation_counter::measure(|| field.run(10.0)).count_total, 0, "{mode:?}");
    }
}

#[test]
fn a_kept_assigner_allocates_nothing() {
    let members: Vec<Candidate> =
        (0..99).map(|at| Candidate::at(vec2((at * 7 % 13) as f32, at as f32))).collect();
    let (slots, mut assigner) = (Square.slots(99, 2.0).unwrap(), Assigner::new());
    let mut solve = || _ = assigner.solve(&members, &slots).unwrap();
    solve();
    assert_eq!(allocation_counter::measure(solve).count_total, 0);
}
