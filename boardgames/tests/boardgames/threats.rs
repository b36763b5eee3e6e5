//! The evaluation by threats, against one that looks at each cell.

use npcraft_boardgames::connect4::*;
use npcraft_boardgames::*;

use crate::solver::late;

type Cell = (i32, i32);

fn cells() -> impl Iterator<Item = Cell> {
    (0..7).flat_map(|column| (0..6).map(move |row| (column, row)))
}

/// Every line of four cells.
fn lines() -> impl Iterator<Item = [Cell; 4]> {
    let from = |(x, y): Cell| {
        [(0, 1), (1, 0), (1, 1), (1, -1)]
            .map(|(dx, dy)| [0, 1, 2, 3].map(|n| (x + n * dx, y + n * dy)))
    };
    cells().flat_map(from).filter(|&[.., (x, y)]| x < 7 && (0..6).contains(&y))
}

fn points(board: &ConnectFour, side: Side) -> i32 {
    let at = |(column, row): Cell| board.get(column as usize, row as usize);
    let count = |line: [Cell; 4], side| line.iter().filter(|&&cell| at(cell) == Some(side)).count();
    let is_threat = |cell: Cell, side| {
        lines().any(|line| line.contains(&cell) && at(cell).is_none() && count(line, side) == 3)
    };
    let for_threat = |(x, y): Cell| {
        let lasts = y > 0 && at((x, y - 1)).is_none() && !is_threat((x, y - 1), side.other());
        let is_on_own_row = (y % 2 == 0) == (side == Side::First);
        i32::from(lasts) * if is_on_own_row { 32 } else { 8 }
            + 30 * i32::from(is_threat((x, y + 1), side))
    };
    let open_lines =
        lines().filter(|&line| line[0].0 != line[1].0 && count(line, side.other()) == 0);
    open_lines.map(|line| [0, 1, 4, 4, 4][count(line, side)]).sum::<i32>()
        + cells().filter(|&cell| is_threat(cell, side)).map(for_threat).sum::<i32>()
}

#[test]
fn the_evaluation_by_threats_equals_a_naive_one() {
    for seed in 0..200 {
        let (board, _) = late::<7, 6>(seed, 8 + seed as u32 % 30);
        let side = board.side_to_move();
        assert_eq!(evaluate_threats(&board), points(&board, side) - points(&board, side.other()));
    }
}
