//! Two squads meet at one gate, a guard bars it, and a wall falls.

use npcraft_navigation::{
    Activity, BitGrid, Error, Grid, Layout, Navigator, Order, Status, Unit, ivec2, vec2,
};

const DT: f32 = 1.0 / 30.0;

fn main() -> Result<(), Error> {
    let mut grid = BitGrid::from_fn(ivec2(41, 11), |cell| cell.x != 20 || cell.y == 5)?;
    let mut navigator = Navigator::new(&grid, Layout::default())?;
    let mut squads = [Vec::new(), Vec::new()];
    for index in 0..12 {
        let place = vec2(4.5 + (index / 4) as f32, 3.5 + (index % 4) as f32);
        squads[0].push(navigator.add(Unit::new(place, 0.4, 3.0))?);
        squads[1].push(navigator.add(Unit::new(vec2(41.0 - place.x, place.y), 0.4, 3.0))?);
    }
    let [west, east] = [vec2(7.0, 5.5), vec2(34.0, 5.5)];

    navigator.order_group(&squads[0], Order::GoTo(east))?;
    navigator.order_group(&squads[1], Order::GoTo(west))?;
    run(&mut navigator, &grid, 6.0, "The squads take turns at the gate.")?;
    run(&mut navigator, &grid, 20.0, "Both have gathered.")?;

    let guard = navigator.add(Unit::new(vec2(20.5, 5.5), 0.45, 3.0))?;
    navigator.order(guard, Order::Hold)?;
    navigator.order_group(&squads[0], Order::GoTo(west + vec2(6.0, 0.0)))?;
    run(&mut navigator, &grid, 10.0, "A guard holds the gate.")?;

    grid.set_open(ivec2(20, 9), true)?;
    run(&mut navigator, &grid, 15.0, "The wall is breached, and the squad has gone on by itself.")
}

fn run(
    navigator: &mut Navigator,
    grid: &BitGrid,
    seconds: f32,
    caption: &str,
) -> Result<(), Error> {
    for _ in 0..(seconds / DT) as u32 {
        navigator.step(grid, DT)?;
    }
    let tile = |x, y| if grid.is_open(ivec2(x, y)) { '.' } else { '#' };
    let mut rows: Vec<Vec<char>> =
        (0..grid.size().y).map(|y| (0..grid.size().x).map(|x| tile(x, y)).collect()).collect();
    for (id, unit) in navigator.units() {
        rows[unit.position.y as usize][unit.position.x as usize] = match navigator.status(id)? {
            Status::Moving if navigator.activity(id)? == Activity::WaitingForTurn => 'w',
            Status::Moving => 'm',
            Status::Arrived => 'A',
            Status::Stuck | Status::Unreachable => 'S',
            Status::Idle => 'H',
        };
    }
    println!("{caption} (m moves, w waits, A has arrived, S is stuck, H holds)");
    rows.iter().for_each(|row| println!("{}", String::from_iter(row)));
    Ok(())
}
