//! Standard output, or a file that is replaced all at once.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use unpercent_conformance::internal::Draft;

use super::shown;

enum Sink {
    Direct(Box<dyn Write>),
    Draft(Draft),
}

pub struct Output {
    sink: Sink,
    name: String,
    last_byte: Option<u8>,
}

impl Output {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let path = path.filter(|&path| path != Path::new("-"));
        let name = path.map_or("standard output".into(), shown);
        let sink = Sink::open(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self {
            sink,
            name,
            last_byte: None,
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.last_byte = bytes.last().copied().or(self.last_byte);
        let written = match &mut self.sink {
            Sink::Direct(writer) => writer.write_all(bytes).and_then(|()| writer.flush()),
            Sink::Draft(draft) => draft.file.write_all(bytes),
        };
        written.with_context(|| format!("cannot write {}", self.name))
    }

    pub fn is_empty(&self) -> bool {
        self.last_byte.is_none()
    }

    /// Keeps the last line of one file apart from the first line of the next.
    pub fn end_open_line(&mut self) -> Result<()> {
        match self.last_byte {
            None | Some(b'\n') => Ok(()),
            Some(_) => self.write(b"\n"),
        }
    }

    pub fn commit(self) -> Result<()> {
        match self.sink {
            Sink::Direct(_) => Ok(()),
            Sink::Draft(draft) => draft
                .commit()
                .with_context(|| format!("cannot write {}", self.name)),
        }
    }
}

impl Sink {
    fn open(path: Option<&Path>) -> io::Result<Self> {
        let Some(path) = path else {
            return Ok(Self::Direct(Box::new(io::stdout().lock())));
        };
        // These are links to a file that the shell has opened, perhaps to append to.
        if ["/dev/fd", "/dev/stdout", "/dev/stderr", "/proc"]
            .iter()
            .any(|open| path.starts_with(open))
        {
            return Ok(Self::Direct(Box::new(
                File::options().append(true).open(path)?,
            )));
        }
        // A device or a pipe cannot be replaced.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self::Direct(Box::new(File::create(path)?)));
        }
        let draft = Draft::of(path)?;
        let leftover = draft.file.path().to_owned();
        crate::interrupt::catch(move || drop(fs::remove_file(&leftover)));
        Ok(Self::Draft(draft))
    }
}
