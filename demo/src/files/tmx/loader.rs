//! Handing a map, and the files that it links to, to the `tiled` crate.
//!
//! That crate's errors name no file and no line. So it is fed one element at a time, and the
//! element that it was given last is the place of the fault.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tiled::{Loader, Map, ResourceReader};

use super::screening::{Piece, screen};
use crate::files::InputFile;

/// The most tilesets and templates, in files of their own, that one map may use.
const MAX_LINKED_FILES: usize = 4096;

/// The most bytes of those files together, and of the copies of one template.
const MAX_LINKED_BYTES: usize = 1 << 30;

/// Reads a map, and lists the other files that were read for it.
pub fn load(file: &InputFile) -> Result<(Map, Vec<PathBuf>)> {
    let screened = screen(file)?;
    let place = RefCell::default();
    let mut loader = Loader::with_reader(Files {
        map: Some(screened.pieces),
        instances: screened.instances,
        linked: Vec::new(),
        linked_bytes: 0,
        place: &place,
    });
    let map = loader.load_tmx_map(&file.path).map_err(|error| {
        let cause = match error {
            tiled::Error::ResourceLoadingError { err, .. } => err.to_string(),
            other => other.to_string(),
        };
        let (path, line) = place.take();
        anyhow!("{}: line {line}: {cause}", path.display())
    })?;
    Ok((map, loader.reader().linked.clone()))
}

/// A file and a line.
type Place = RefCell<(PathBuf, usize)>;

/// What the `tiled` crate opens files through.
struct Files<'a> {
    /// The map, which is asked for first.
    map: Option<Vec<Piece>>,
    /// How many of the map's objects are made from a template.
    instances: usize,
    linked: Vec<PathBuf>,
    linked_bytes: usize,
    place: &'a Place,
}

impl Files<'_> {
    fn read_linked(&mut self, path: &Path) -> Result<Vec<Piece>> {
        self.linked.push(path.to_owned());
        ensure!(
            self.linked.len() <= MAX_LINKED_FILES,
            "the map links to more than {MAX_LINKED_FILES} files"
        );
        // The map chose this name, not the user, and reading a pipe could wait for ever.
        let metadata =
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(metadata.is_file(), "{} is not a regular file", path.display());

        let file = InputFile::read(path)?;
        ensure!(
            !matches!(file.extension().as_str(), "tsj" | "tj" | "json"),
            "{}: JSON is not supported; in Tiled, save a tileset as a .tsx and a template as a .tx",
            file.name()
        );
        let screened = screen(&file)?;
        // Each instance gets its own copy of its template's points and properties.
        let copies = if screened.is_template { self.instances } else { 1 };
        self.linked_bytes += file.bytes.len();
        ensure!(
            self.linked_bytes.max(file.bytes.len().saturating_mul(copies)) <= MAX_LINKED_BYTES,
            "{}: the tilesets and templates come to more than the limit of 1 GiB",
            file.name()
        );
        Ok(screened.pieces)
    }
}

impl<'a> ResourceReader for Files<'a> {
    type Resource = Feed<'a>;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Feed<'a>> {
        let pieces = self.map.take().map_or_else(|| self.read_linked(path), Ok);
        let pieces = pieces.map_err(|error| io::Error::other(format!("{error:#}")))?.into_iter();
        Ok(Feed { path: path.to_owned(), pieces, current: Default::default(), place: self.place })
    }
}

/// An open file. No read goes past the end of a piece.
struct Feed<'a> {
    path: PathBuf,
    pieces: std::vec::IntoIter<Piece>,
    current: io::Cursor<String>,
    place: &'a Place,
}

impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64
            && let Some(piece) = self.pieces.next()
        {
            self.place.replace((self.path.clone(), piece.line));
            self.current = io::Cursor::new(piece.xml);
        }
        self.current.read(buffer)
    }
}
