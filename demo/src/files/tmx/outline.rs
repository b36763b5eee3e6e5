//! The shape of a Tiled object, as points measured in cells.

use std::f64::consts::FRAC_PI_2;

use anyhow::{Result, ensure};
use glam::{DVec2, dvec2};
use tiled::{Object, ObjectAlignment, ObjectShape, Orientation};

/// The straight pieces in a quarter of an ellipse. They stray by 0.03% of its radius at most.
const PIECES_IN_A_QUARTER: u32 = 32;

/// Points joined by straight lines.
pub struct Outline {
    pub points: Vec<DVec2>,
    /// Whether the last point is joined to the first, around an area.
    pub is_closed: bool,
}

impl Outline {
    /// The outline of an object in a layer that is moved by `offset` cells. Text has none.
    pub fn of(object: &Object, offset: DVec2) -> Result<Option<Self>> {
        let map = object.map();
        let mut cell = dvec2(map.tile_width.into(), map.tile_height.into());
        if map.orientation == Orientation::Isometric {
            // These two are laid out on the screen, where the others lie on the ground.
            ensure!(
                object.get_tile().is_none() && object.rotation == 0.0,
                "tile objects and rotated objects are not supported on an isometric map"
            );
            // Tiled measures both axes of the ground by the tile's height.
            cell.x = cell.y;
        }

        let pair = |x: f32, y: f32| dvec2(x.into(), y.into());
        let points: Vec<DVec2> = match object.shape {
            ObjectShape::Rect { width, height } => rectangle(object, pair(width, height)),
            ObjectShape::Ellipse { width, height } => {
                rounded_box(pair(width, height), pair(width, height) / 2.0)
            }
            ObjectShape::Capsule { width, height } => {
                rounded_box(pair(width, height), DVec2::splat(width.min(height).into()) / 2.0)
            }
            ObjectShape::Polygon { ref points } | ObjectShape::Polyline { ref points } => {
                points.iter().map(|&(x, y)| pair(x, y)).collect()
            }
            ObjectShape::Point(..) => vec![DVec2::ZERO],
            ObjectShape::Text { .. } => return Ok(None),
        };

        let (turn, origin) =
            (direction(f64::from(object.rotation).to_radians()), pair(object.x, object.y));
        let points: Vec<DVec2> =
            points.into_iter().map(|point| (origin + turn.rotate(point)) / cell + offset).collect();
        ensure!(points.iter().all(|point| point.is_finite()), "it has a number that is not finite");
        Ok(Some(Self { points, is_closed: !matches!(object.shape, ObjectShape::Polyline { .. }) }))
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        let widen = |(least, most): (DVec2, DVec2), &point| (least.min(point), most.max(point));
        self.points.iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), widen)
    }
}

/// A rectangle hangs from its top left corner. A tile is held where its tileset says.
fn rectangle(object: &Object, mut size: DVec2) -> Vec<DVec2> {
    let mut corner = DVec2::ZERO;
    if let Some(tile) = object.get_tile() {
        let tileset = tile.get_tileset();
        let natural_size = dvec2(tileset.tile_width.into(), tileset.tile_height.into());
        // Old files give no size.
        if size == DVec2::ZERO {
            size = natural_size;
        }
        let shift = dvec2(tileset.offset_x.into(), tileset.offset_y.into());
        corner = size * (shift / natural_size.max(DVec2::ONE) - anchor(tileset.object_alignment));
    }
    [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|share| corner + share * size).into()
}

/// The point that a tile object is held by, as a share of its size.
fn anchor(alignment: ObjectAlignment) -> DVec2 {
    match alignment {
        ObjectAlignment::TopLeft => dvec2(0.0, 0.0),
        ObjectAlignment::Top => dvec2(0.5, 0.0),
        ObjectAlignment::TopRight => dvec2(1.0, 0.0),
        ObjectAlignment::Left => dvec2(0.0, 0.5),
        ObjectAlignment::Center => dvec2(0.5, 0.5),
        ObjectAlignment::Right => dvec2(1.0, 0.5),
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => dvec2(0.0, 1.0),
        ObjectAlignment::Bottom => dvec2(0.5, 1.0),
        ObjectAlignment::BottomRight => dvec2(1.0, 1.0),
    }
}

/// A box whose corners are quarters of an ellipse. With radii of half its size, it is that ellipse.
fn rounded_box(size: DVec2, radii: DVec2) -> Vec<DVec2> {
    let corners = [dvec2(1.0, 1.0), dvec2(-1.0, 1.0), dvec2(-1.0, -1.0), dvec2(1.0, -1.0)];
    let arcs = (0_u32..).zip(corners).flat_map(|(quarter, corner)| {
        let centre = size / 2.0 + corner * (size / 2.0 - radii);
        (0..=PIECES_IN_A_QUARTER).map(move |piece| {
            let quarters = f64::from(quarter) + f64::from(piece) / f64::from(PIECES_IN_A_QUARTER);
            centre + radii * direction(quarters * FRAC_PI_2)
        })
    });
    arcs.collect()
}

/// The unit vector at an angle in radians, which is clockwise because y points down.
fn direction(angle: f64) -> DVec2 {
    dvec2(libm::cos(angle), libm::sin(angle))
}
