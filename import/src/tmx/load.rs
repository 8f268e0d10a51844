//! Hands a map and the files that it names to the `tiled` crate, each after a check.

use std::io::{self, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use super::preflight::Preflight;
use crate::error::{Error, Problem};
use crate::{files, limits};

pub fn map(path: &Path) -> Result<tiled::Map, Error> {
    let mut loader = tiled::Loader::with_reader(Reader {
        map: path,
        preflight: Preflight::new(),
        open: Rc::new(()),
    });
    loader.load_tmx_map(path).map_err(|error| match error {
        tiled::Error::ResourceLoadingError { path, err } => match err.downcast::<Error>() {
            Ok(error) => *error,
            Err(other) => Error::new(&path, Problem::Malformed(other.to_string())),
        },
        other => Error::new(path, Problem::Malformed(other.to_string())),
    })
}

struct Reader<'a> {
    map: &'a Path,
    preflight: Preflight,
    /// Each file that is being parsed holds a copy, so their number is the depth.
    open: Rc<()>,
}

struct OpenFile {
    text: Cursor<String>,
    _open: Rc<()>,
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer)
    }
}

impl Reader<'_> {
    fn checked_text(&mut self, path: &Path) -> Result<String, Problem> {
        let depth = Rc::strong_count(&self.open) - 1;
        limits::check(depth, &limits::OPEN_FILES)?;
        let text = files::read(path)?;
        if text.trim_start().starts_with('{') {
            return Err(Problem::TiledJson);
        }
        self.preflight.check(path, text, depth == 0)
    }
}

impl tiled::ResourceReader for Reader<'_> {
    type Resource = OpenFile;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<OpenFile, Error> {
        match self.checked_text(path) {
            Ok(text) => Ok(OpenFile {
                text: Cursor::new(text),
                _open: Rc::clone(&self.open),
            }),
            Err(Problem::Unreadable(cause)) if path != self.map => {
                let path = path.to_owned();
                Err(Error::new(self.map, Problem::MissingFile { path, cause }))
            }
            Err(problem) => Err(Error::new(path, problem)),
        }
    }
}
