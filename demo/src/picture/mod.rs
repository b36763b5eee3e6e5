//! Pictures. A scene fills a [`DrawList`], which is plain data; [`render()`] turns that into
//! pixels, and [`write_png`] or an [`Animation`] into a file.

mod animation;
pub mod colour;
mod draw_list;
pub mod map_shapes;
mod palette;
mod render;
mod shapes;
mod text;

pub use animation::Animation;
pub use colour::Colour;
pub use draw_list::{Align, DrawList, LegendEntry, Panel, Raster, Shape, Swatch};
pub use render::{render, write_png};
#[cfg(feature = "window")]
pub use shapes::{MIN_RADIUS, View};
