//! Golden hashes of paths, fields and indexes on generated maps, and of the work that each takes.

use npcraft_pathfinding::*;

use crate::golden::Golden;

/// A xorshift generator.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self((seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    pub fn below(&mut self, count: i32) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 33) as i32 % count
    }

    pub fn cell(&mut self, size: IVec2) -> IVec2 {
        ivec2(self.below(size.x), self.below(size.y))
    }
}

/// Open ground with blocks and diagonal walls. Some maps are wider than two words of a `BitGrid`.
pub fn walls(random: &mut Random, max_size: IVec2) -> BitGrid {
    let size = 8 + random.cell(max_size - 7);
    let mut grid = BitGrid::new(size).unwrap();
    for _ in 0..size.element_product() / (25 + random.below(90)) {
        let (corner, extent, is_block) =
            (random.cell(size), 1 + random.cell(ivec2(7, 5)), random.below(4) > 0);
        let offsets = (0..extent.element_product()).map(|at| {
            if is_block { ivec2(at % extent.x, at / extent.x) } else { IVec2::splat(at) }
        });
        offsets.for_each(|offset| grid.set_open((corner + offset) % size, false).unwrap());
    }
    grid
}

/// Those walls, with patches of whole costs, or with a fractional cost for each cell.
fn costs(random: &mut Random, max_size: IVec2) -> CostGrid {
    let (walls, patch) = (walls(random, max_size), 1 + random.below(6));
    let cost = |cell: IVec2| match walls.is_open(cell) {
        false => f64::INFINITY,
        true if patch == 1 => 0.5 + f64::from(random.below(1000)) / 300.0,
        true => f64::from(1 + (cell / patch).dot(ivec2(7, 11)) % 5),
    };
    CostGrid::from_fn(walls.size(), cost).unwrap()
}

pub fn add_searches(
    golden: &mut Golden,
    graph: &impl Graph<Node = IVec2>,
    size: IVec2,
    random: &mut Random,
) {
    use Algorithm::*;
    let mut search = Search::new();
    for round in 0..4 {
        let (start, goals) = (random.cell(size), [(); 3].map(|()| random.cell(size)));
        for algorithm in
            [Auto, Dijkstra, AStar, Weighted(1.7), Bidirectional, JumpPoint, Indexed, AnyAngle]
        {
            let query = match round {
                0 => Query::nearest(start, &goals),
                1 => Query::new(start, goals[0]).or_closest(),
                _ => Query::new(start, goals[0]),
            };
            let label = format!("{algorithm:?}");
            let Ok(()) = search.start(graph, query.with_algorithm(algorithm)) else { continue };
            let mut outcome = search.resume(graph, 9).unwrap();
            if outcome == Outcome::Paused {
                golden.add(
                    &label,
                    (
                        search.best_so_far(graph),
                        search.frontier(graph).count(),
                        search.closed(graph).count(),
                    ),
                );
                outcome = search.resume(graph, u64::MAX).unwrap();
            }
            golden.add(&label, (outcome, search.expanded(), search.algorithm()));
        }
    }
}

/// Adds the number of slices that a field takes, its save after the first, and what it says at some cells.
pub fn add_field(
    golden: &mut Golden,
    graph: &impl Graph<Node = IVec2>,
    size: IVec2,
    random: &mut Random,
) -> Option<FlowField> {
    let cells = vec![random.cell(size), random.cell(size)];
    let flow = if random.below(3) == 0 {
        Flow::Away { threats: cells, boldness: 1.2 }
    } else {
        Flow::Toward(cells)
    };
    let mut field = FlowField::start(graph, flow).ok()?;
    let mut slices = 0;
    while field.resume(graph, 37).unwrap() == Progress::Paused {
        slices += 1;
        if slices == 3 {
            golden.add_bytes("paused fields", &postcard::to_allocvec(&field).unwrap());
        }
    }
    golden.add("work of fields", slices);
    for cell in [(); 8].map(|()| random.cell(size)) {
        golden.add(
            "fields",
            (field.status(graph, cell), field.cost(graph, cell), field.path_from(graph, cell)),
        );
    }
    Some(field)
}

/// Adds what takes squares: straight lines, directions and outlines.
fn add_geometry(golden: &mut Golden, grid: &impl Grid, random: &mut Random) {
    let (size, field) = (grid.size(), add_field(golden, grid, grid.size(), random));
    golden.add("outlines", outline(grid));
    for _ in 0..8 {
        let [from, to] = [(); 2].map(|()| random.cell(size * 8).as_vec2() / 8.0);
        let path = find_path(grid, from.as_ivec2(), to.as_ivec2()).unwrap().into_path();
        golden
            .add("straightening", path.map(|path| (path.smoothed(grid), path.pulled_tight(grid))));
        golden.add("directions", field.as_ref().map(|field| field.direction(grid, from)));
        golden.add(
            "discs",
            [0.0, 0.3, 1.2]
                .map(|radius| Layout::default().is_clear(grid, from, from.lerp(to, 0.2), radius)),
        );
    }
}

/// Builds an index in slices, and adds their number, its size and its searches.
fn add_index(
    golden: &mut Golden,
    index: &mut GraphIndex,
    graph: &impl Graph<Node = IVec2>,
    size: IVec2,
    random: &mut Random,
) {
    add_searches(golden, &index.on(graph), size, random);
    let slices = (0..).take_while(|_| index.resume(graph, 97).unwrap() == Progress::Paused).count();
    golden.add("indexes", (slices, index.method(), index.bytes()));
    golden.add_bytes("saved indexes", &postcard::to_allocvec(&index).unwrap());
    add_searches(golden, &index.on(graph), size, random);
}

#[test]
fn searches_on_walls_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..24 {
        let random = &mut Random::new(seed);
        let moves = [
            Moves::Eight,
            Moves::Four,
            Moves::Eight,
            Moves::EightCuttingCorners,
            Moves::Eight,
            Moves::EightSqueezing,
        ];
        let max_size = if seed % 4 == 0 { ivec2(30, 200) } else { ivec2(200, 30) };
        let grid = walls(random, max_size).with_moves(moves[seed as usize % 6]);
        add_searches(&mut golden, &grid, grid.size(), random);
        add_geometry(&mut golden, &grid, random);
    }
    golden.check("walls");
}

#[test]
fn hub_labels_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..16 {
        let random = &mut Random::new(seed);
        let (grid, max_bytes) =
            (walls(random, ivec2(140, 70)), [1 << 30, 1 << 30, 60_000, 2000][seed as usize % 4]);
        let mut builder =
            IndexBuilder::new(&grid, IndexSettings::default().with_max_bytes(max_bytes)).unwrap();
        while builder.resume(1 + builder.spent() / 3) == Progress::Paused {
            golden.add("work", builder.spent());
        }
        let index = builder.finish();
        golden.add("indexes", (index.method(), index.bytes(), index.corners()));
        golden.add_bytes("bytes", &index.to_bytes());
        add_searches(&mut golden, &index.on(&grid), grid.size(), random);
    }
    golden.check("hub-labels");
}

#[test]
fn searches_on_costs_hills_and_hexagons_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..10 {
        let random = &mut Random::new(seed);
        let grid = costs(random, ivec2(50, 40));
        let size = grid.size();
        add_searches(&mut golden, &grid, size, random);
        add_geometry(&mut golden, &grid, random);

        let height = |cell: IVec2| f64::from((cell / 3).dot(ivec2(2, 3)) % 7 + random.below(2));
        let hills = HeightMap::from_fn(size, height, 0.3).unwrap();
        add_searches(&mut golden, &hills, size, random);
        add_field(&mut golden, &hills, size, random);

        let stagger =
            [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];
        let hexagons = HexGrid::new(&grid, stagger[seed as usize % 4]);
        add_searches(&mut golden, &hexagons, size, random);
        add_field(&mut golden, &hexagons, size, random);
    }
    golden.check("costs");
}

#[test]
fn contraction_hierarchies_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    for seed in 0..7 {
        let random = &mut Random::new(seed);
        let mut grid = costs(random, if seed == 0 { ivec2(120, 90) } else { ivec2(45, 40) });
        let (size, mut index) = (grid.size(), GraphIndex::default());
        add_index(&mut golden, &mut index, &grid, size, random);
        for cost in [f64::INFINITY, 9.0, 1.0, 0.5].into_iter().take(1 + seed as usize % 4) {
            grid.set_cost(random.cell(size), cost).unwrap();
        }
        golden.add("indexes", index.resume(&grid, 3000));
        add_index(&mut golden, &mut index, &grid, size, random);
    }
    golden.check("hierarchies");
}
