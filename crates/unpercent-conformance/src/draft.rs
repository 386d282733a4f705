//! A file that is replaced all at once, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// New contents for a file. A link stays a link, and the permissions stay.
#[derive(Debug)]
pub struct Draft {
    pub file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn of(path: &Path) -> io::Result<Self> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&target).ok();
        let directory = target
            .parent()
            .filter(|_| old.as_ref().is_none_or(fs::Metadata::is_file));
        let directory = directory.ok_or_else(|| io::Error::other("it is not a regular file"))?;
        // Unlike the usual temporary file, this one gets the permissions of any new file.
        let file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
        if let Some(old) = old {
            // Only some users may give a file away.
            #[cfg(unix)]
            let _ = {
                use std::os::unix::fs::{MetadataExt, fchown};
                fchown(&file, Some(old.uid()), Some(old.gid()))
            };
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, target })
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist(self.target)?;
        Ok(())
    }
}

/// Makes `text` the contents of `path`, in a directory that is made if need be.
pub(crate) fn replace(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut draft = Draft::of(path)?;
    draft.file.write_all(text.as_bytes())?;
    draft.commit()
}
