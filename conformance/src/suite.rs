//! A set of vector files, read as a whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::read::{self, SUITE_LIMIT_MIB};
use crate::{Case, EncodeCase, Error, Tag};

/// Cases, in the order of their files, and the explanations of their tags.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Suite {
    pub(crate) cases: Vec<Case>,
    pub(crate) encode_cases: Vec<EncodeCase>,
    pub(crate) tags: BTreeMap<String, Tag>,
}

impl Suite {
    /// The curated vectors that come with this crate, parsed on first use.
    pub fn embedded() -> &'static Self {
        static SUITE: LazyLock<Suite> = LazyLock::new(|| {
            let files = crate::vector_files();
            read::suite(files.iter().map(|(name, text)| (name.as_str(), *text)))
                .unwrap_or_else(|error| panic!("the embedded vectors are broken: {error}"))
        });
        &SUITE
    }

    /// Reads every `.toml` file in a directory and below it. The path of one file works too.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or breaks a rule of the format, or if there is no case at all.
    pub fn from_dir(path: impl AsRef<Path>) -> Result<Self, Error> {
        let root = path.as_ref();
        let mut paths = Vec::new();
        if root.is_file() {
            paths.push(root.to_owned());
        } else {
            find_files(root, &mut paths)?;
        }
        paths.sort();

        let mut files = Vec::new();
        let mut size = 0;
        for path in paths {
            let name = path.display().to_string();
            let unreadable = |error| Error::new(&name, error);
            size += fs::metadata(&path).map_err(unreadable)?.len();
            if size > (SUITE_LIMIT_MIB as u64) << 20 {
                let cause = format!("the suite's files pass the limit of {SUITE_LIMIT_MIB} MiB");
                return Err(Error::new(name, cause));
            }
            let text = fs::read_to_string(&path).map_err(unreadable)?;
            files.push((name, text));
        }
        let suite = read::suite(files.iter().map(|(name, text)| (&**name, &**text)))?;
        if suite.cases.is_empty() && suite.encode_cases.is_empty() {
            let cause = "no vectors here: expected .toml files with [[case]] tables";
            return Err(Error::new(root.display(), cause));
        }
        Ok(suite)
    }

    /// Reads the `text` of one vector file, which errors call `name`.
    ///
    /// # Errors
    ///
    /// If the text breaks a rule of the format.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        read::suite([(name, text)])
    }

    /// The inputs to decode.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The input to decode that has this id.
    pub fn case(&self, id: &str) -> Option<&Case> {
        self.cases.iter().find(|case| case.id == id)
    }

    /// The inputs to encode.
    pub fn encode_cases(&self) -> &[EncodeCase] {
        &self.encode_cases
    }

    /// The explanation of a tag. Only the embedded suite is sure to explain all that it uses.
    pub fn tag(&self, name: &str) -> Option<&Tag> {
        self.tags.get(name)
    }

    /// Each explained tag, sorted by name.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &Tag)> {
        self.tags.iter().map(|(name, tag)| (name.as_str(), tag))
    }

    /// The largest `since` of any case.
    pub fn revision(&self) -> u32 {
        let decoding = self.cases.iter().map(Case::since);
        let encoding = self.encode_cases.iter().map(EncodeCase::since);
        decoding.chain(encoding).max().unwrap_or(1)
    }
}

fn find_files(directory: &Path, found: &mut Vec<PathBuf>) -> Result<(), Error> {
    let unreadable = |error| Error::new(directory.display(), error);
    for entry in fs::read_dir(directory).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let path = entry.path();
        // Editors keep their locks and backups in hidden files.
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        // This does not follow links, which could form a cycle.
        if entry.file_type().map_err(unreadable)?.is_dir() {
            find_files(&path, found)?;
        } else if path.extension().is_some_and(|suffix| suffix == "toml") {
            found.push(path);
        }
    }
    Ok(())
}
