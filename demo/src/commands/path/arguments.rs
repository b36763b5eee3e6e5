//! The flags of `npcraft path`, and their conversion to the library's types.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use npcraft_navmesh::{self as navmesh, BakeSettings};
use npcraft_pathfinding::{Algorithm, Moves};

use crate::files::MapFlags;

/// The weight of `--algorithm weighted`, if none is given.
const DEFAULT_WEIGHT: f64 = 1.5;

#[derive(clap::Args)]
#[command(
    override_usage = "npcraft path <MAP> (--from <X,Y> --to <X,Y> | --scen <FILE>) [OPTIONS]"
)]
pub struct Arguments {
    /// A Moving AI .map, a Tiled .tmx, a .pgm or .png picture of heights or walls, a navigation
    /// .mesh, or a 3D level as .obj, .gltf or .glb
    pub map: PathBuf,
    /// The start: column and row, from 0 at the top left, or as Tiled shows them. On a .mesh it is
    /// two real numbers, and in a level three: X,Y,Z with Y up
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    #[arg(required_unless_present = "scen")]
    pub from: Option<String>,
    /// The goal
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    #[arg(required_unless_present = "scen")]
    pub to: Option<String>,
    /// Answer every query of a scenario or, for a level, of a CSV, and compare the lengths
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    pub scen: Option<PathBuf>,
    /// The search. A mesh takes `polyanya`, `astar` and `indexed`, and a grid all but `polyanya`
    /// [default: the fastest exact one that needs no index]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    algorithm: Option<AlgorithmName>,
    /// For `weighted`, which it implies: the path costs at most W times the best, from 1 up [default: 1.5]
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    weight: Option<f64>,
    /// For `indexed`: the most memory for hub labels. A map of walls that needs more gets a lighter
    /// method, and a mesh an error [default: 48]
    #[arg(long, value_name = "MB")]
    index_megabytes: Option<u32>,
    /// For a height map: a step costs e^(S × the rise) [default: 1]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub scale: Option<f64>,
    /// The number of neighbours of a cell [default: 8]
    #[arg(long, value_name = "N", visible_alias = "neighbors")]
    neighbours: Option<Neighbours>,
    /// Let a diagonal step pass the corner of a wall: it needs only one side cell open, not both
    #[arg(long)]
    cut_corners: bool,
    /// Draw the search; of a scenario, the last one
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Print one line of JSON for each query
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub map_flags: MapFlags,
    #[command(flatten)]
    pub bake_flags: BakeFlags,
}

/// The size of the unit that a level is baked for. The defaults are those of Recast's demo.
#[derive(clap::Args)]
#[command(next_help_heading = "How a 3D level is baked")]
pub struct BakeFlags {
    /// The unit's radius [default: 0.6]
    #[arg(long, allow_negative_numbers = true)]
    radius: Option<f32>,
    /// The least headroom [default: 2]
    #[arg(long, allow_negative_numbers = true)]
    height: Option<f32>,
    /// The highest step, which is less than the height [default: 0.9]
    #[arg(long, allow_negative_numbers = true)]
    climb: Option<f32>,
    /// The steepest slope, under 90 [default: 45]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    slope: Option<f32>,
}

impl BakeFlags {
    pub fn settings(&self) -> Result<BakeSettings> {
        let slope = self.slope.unwrap_or(45.0);
        ensure!(
            (0.0..90.0).contains(&slope),
            "--slope is {slope}, but must be from 0 to less than 90 degrees"
        );
        Ok(BakeSettings::new(self.radius.unwrap_or(0.6), self.height.unwrap_or(2.0))
            .with_climb(self.climb.unwrap_or(0.9))
            .with_slope(slope.to_radians()))
    }

    /// Rejects these flags, for a map that is not baked.
    pub fn check_absent(&self) -> Result<()> {
        let Self { radius, height, climb, slope } = self;
        let flags = [("radius", radius), ("height", height), ("climb", climb), ("slope", slope)];
        match flags.into_iter().find(|(_, value)| value.is_some()) {
            Some((flag, _)) => bail!("--{flag} is only for a 3D level: a .obj, .gltf or .glb"),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum AlgorithmName {
    Dijkstra,
    Astar,
    Weighted,
    Bidirectional,
    Jps,
    Indexed,
    AnyAngle,
    Polyanya,
}

#[derive(Clone, Copy, ValueEnum)]
enum Neighbours {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

impl Arguments {
    /// The search to run. A weight alone implies the weighted one.
    pub fn algorithm(&self) -> Result<Algorithm> {
        use AlgorithmName::{AnyAngle, Astar, Bidirectional, Dijkstra, Indexed, Jps, Weighted};
        Ok(match (self.algorithm, self.weight) {
            (Some(AlgorithmName::Polyanya), _) => {
                bail!("--algorithm polyanya needs a mesh or a 3D level; on a grid, use any-angle")
            }
            (Some(Weighted) | None, Some(weight)) => Algorithm::Weighted(weight),
            (Some(_), Some(_)) => bail!("--weight goes only with --algorithm weighted"),
            (Some(Weighted), None) => Algorithm::Weighted(DEFAULT_WEIGHT),
            (Some(Dijkstra), None) => Algorithm::Dijkstra,
            (Some(Astar), None) => Algorithm::AStar,
            (Some(Bidirectional), None) => Algorithm::Bidirectional,
            (Some(Jps), None) => Algorithm::JumpPoint,
            (Some(Indexed), None) => Algorithm::Indexed,
            (Some(AnyAngle), None) => Algorithm::AnyAngle,
            (None, None) => Algorithm::Auto,
        })
    }

    /// The search to run on a navigation mesh.
    pub fn mesh_algorithm(&self) -> Result<navmesh::Algorithm> {
        Ok(match self.algorithm {
            None | Some(AlgorithmName::Polyanya) => navmesh::Algorithm::Polyanya,
            Some(AlgorithmName::Astar) => navmesh::Algorithm::AStar,
            Some(AlgorithmName::Indexed) => navmesh::Algorithm::Indexed,
            Some(_) => bail!("on a mesh, --algorithm must be polyanya, astar or indexed"),
        })
    }

    /// Rejects the flags that only a grid takes.
    pub fn check_applies_to_mesh(&self) -> Result<()> {
        let flags = [
            ("--weight", self.weight.is_some()),
            ("--scale", self.scale.is_some()),
            ("--neighbours", self.neighbours.is_some()),
            ("--cut-corners", self.cut_corners),
        ];
        let given = flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag));
        if let Some(flag) = given.or(self.map_flags.any()) {
            bail!("{flag} is only for a map of cells, and not for a mesh or a 3D level");
        }
        self.check_index_flag()
    }

    /// The most memory for an index, in bytes.
    pub fn index_bytes(&self) -> Option<u64> {
        self.index_megabytes.map(|limit| u64::from(limit) * 1_000_000)
    }

    /// The moves that the grid allows.
    pub fn moves(&self) -> Result<Moves> {
        Ok(match (self.neighbours.unwrap_or(Neighbours::Eight), self.cut_corners) {
            (Neighbours::Four, true) => bail!("--cut-corners needs diagonals, so --neighbours 8"),
            (Neighbours::Four, false) => Moves::Four,
            (Neighbours::Eight, false) => Moves::Eight,
            (Neighbours::Eight, true) => Moves::EightCuttingCorners,
        })
    }

    /// Rejects the flags that need a uniform-cost grid with 8 neighbours, unless the map is one.
    pub fn check_algorithm_applies(&self, is_uniform_grid: bool) -> Result<()> {
        self.check_index_flag()?;
        if is_uniform_grid && self.moves()? == Moves::Eight {
            return Ok(());
        }
        let needs = "needs a map of plain walls with no fences, 8 neighbours and no corner cutting";
        ensure!(
            self.algorithm != Some(AlgorithmName::Jps),
            "--algorithm jps {needs}; use astar here"
        );
        ensure!(self.index_megabytes.is_none(), "--index-megabytes {needs}; leave it out here");
        Ok(())
    }

    fn check_index_flag(&self) -> Result<()> {
        ensure!(
            self.algorithm == Some(AlgorithmName::Indexed) || self.index_megabytes.is_none(),
            "--index-megabytes goes only with --algorithm indexed"
        );
        Ok(())
    }
}

/// The `N` numbers of a point such as `12,40`.
pub fn parse_point<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    let numbers: Option<Vec<T>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}
