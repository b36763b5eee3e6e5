//! Wavefront OBJ levels, read by `tobj`.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use glam::Vec3;

use crate::build::triangles_of_face;
use crate::error::check_vertices;
use crate::{Area, Error, Level};

impl Level {
    /// Reads the text of a Wavefront OBJ file, with y up. Faces may have dents, and materials are ignored.
    ///
    /// # Errors
    /// [`Error::Parse`], with the line and the cause, [`Error::BadVertex`], or [`Error::Empty`].
    pub fn from_obj(text: &str) -> Result<Self, Error> {
        let options =
            tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
        // `tobj` wants a space after some keywords, and a line feed after each line.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\t', " ");
        let lines = text.split(['\r', '\n']).map(geometry_of);
        let text = lines.collect::<Vec<String>>().join("\n");
        let mut unread = text.as_bytes();
        let loaded =
            tobj::load_obj_buf(&mut unread, &options, |_| Err(tobj::LoadError::OpenFileFailed));
        let line = text[..text.len() - unread.len()].lines().count();
        let (models, _) =
            loaded.map_err(|error| Error::Parse { line, cause: error.to_string() })?;
        let mut level = Self::default();
        for model in models {
            let vertices: Vec<Vec3> =
                model.mesh.positions.as_chunks().0.iter().copied().map(Vec3::from).collect();
            check_vertices(&vertices)?;
            // `tobj` lists no sizes if all faces are triangles.
            let mut sizes = model
                .mesh
                .face_arities
                .iter()
                .map(|&size| size as usize)
                .chain(core::iter::repeat(3));
            let mut unread = &model.mesh.indices[..];
            let faces = core::iter::from_fn(|| unread.split_off(..sizes.next()?));
            let triangles: Vec<[u32; 3]> =
                faces.flat_map(|face| triangles_of_face(&vertices, face)).collect();
            level.add(&vertices, &triangles, Area::default())?;
        }
        if level.triangles().len() == 0 {
            Err(Error::Empty("the file has no faces"))
        } else {
            Ok(level)
        }
    }
}

/// A line without its comment and, for a face, with only the indices of positions. `tobj` refuses a comment after a face, and
/// overflows on an index of a normal or a texture coordinate that is far out of range.
fn geometry_of(line: &str) -> String {
    let line = line.split('#').next().unwrap_or(line);
    let words = line.split_whitespace();
    if !matches!(words.clone().next(), Some("f" | "l")) {
        return line.into();
    }
    words.map(|word| word.split('/').next().unwrap_or(word)).collect::<Vec<_>>().join(" ")
}
