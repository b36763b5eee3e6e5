//! Software rendering. A scene fills a [`DrawList`], which is plain data. [`render()`] rasterizes
//! it, and [`write_png`] or an [`Animation`] encodes the result.

mod animation;
pub mod chart;
pub mod colour;
mod draw_list;
pub mod map_shapes;
pub mod mesh_shapes;
mod palette;
mod render;
mod shapes;
mod text;

pub use animation::Animation;
pub use colour::Colour;
pub use draw_list::{Align, DrawList, LegendEntry, PANEL_GAP, Panel, Raster, Shape, Swatch};
pub use render::{render, write_png};
#[cfg(feature = "window")]
pub use shapes::{MIN_RADIUS, View};
