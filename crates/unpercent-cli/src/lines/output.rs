//! Standard output, or a file that is replaced all at once.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::shown;

pub struct Output {
    writer: Box<dyn Write>,
    name: String,
    replacement: Option<Replacement>,
    last_byte: Option<u8>,
}

struct Replacement {
    file: File,
    draft: TempPath,
    target: PathBuf,
}

impl Output {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            let (writer, name) = (Box::new(io::stdout().lock()), "standard output".into());
            return Ok(Self {
                writer,
                name,
                replacement: None,
                last_byte: None,
            });
        };
        let name = shown(path);
        let (file, replacement) = create(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self {
            writer: Box::new(file),
            name,
            replacement,
            last_byte: None,
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.last_byte = bytes.last().copied().or(self.last_byte);
        let written = self
            .writer
            .write_all(bytes)
            .and_then(|()| self.writer.flush());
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
        drop(self.writer);
        let Some(Replacement {
            file,
            draft,
            target,
        }) = self.replacement
        else {
            return Ok(());
        };
        let synced = file.sync_all();
        drop(file);
        let replaced = synced.and_then(|()| Ok(draft.persist(target)?));
        replaced.with_context(|| format!("cannot write {}", self.name))
    }
}

fn create(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced.
    if existing
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        return Ok((File::create(path)?, None));
    }
    // Through a link, so that the link stays one.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let directory = target.parent().unwrap_or(&target);
    let draft = tempfile::Builder::new()
        .prefix(".unpercent-")
        .make_in(directory, |path| File::create_new(path))?;
    let (file, draft) = draft.into_parts();
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    let leftover = draft.to_path_buf();
    let clean_up = move || {
        let _ = fs::remove_file(&leftover);
        std::process::exit(130);
    };
    ctrlc::set_handler(clean_up).map_err(io::Error::other)?;
    Ok((
        file.try_clone()?,
        Some(Replacement {
            file,
            draft,
            target,
        }),
    ))
}
