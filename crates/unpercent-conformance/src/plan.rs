//! Which cases a run holds, and what a profile expects of each.

use std::borrow::Cow;
use std::collections::BTreeSet;

use unpercent::{Charset, Profile};
use unpercent_vectors::{Case, Suite};

use crate::error::Error;
use crate::protocol::Request;
use crate::{show, sweep};

/// One case under one profile.
#[derive(Clone, Debug)]
pub struct Test<'s> {
    pub id: Cow<'s, str>,
    pub request: Request,
    /// The output, or the name of the error.
    pub expected: Result<Cow<'s, [u8]>, &'s str>,
    /// The tag under which a failure is grouped.
    pub trap: &'s str,
    /// The vector. A case of a sweep has none.
    pub case: Option<&'s Case>,
}

impl<'s> Test<'s> {
    pub fn tags(&self) -> Vec<&'s str> {
        self.case.map_or_else(
            || vec![self.trap],
            |case| case.tags().iter().map(String::as_str).collect(),
        )
    }

    /// Where the expected answer comes from.
    pub fn source(&self, profile: Profile) -> &'s str {
        let answer = self.case.and_then(|case| case.answer(profile.name()));
        answer.map_or(sweep::SOURCE, |answer| answer.source())
    }
}

/// The explanation of a tag.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Trap<'s> {
    pub trap: &'s str,
    pub why: &'s str,
    pub fix: &'s str,
}

impl<'s> Trap<'s> {
    /// The tag of every fuzz finding.
    const FUZZ: Self = Self {
        trap: "An input that `unpercent fuzz` found, and shrank.",
        why: "The answer is unpercent's, and no specification or runtime has confirmed it yet.",
        fix: "Check the answer against what defines the profile, then mend whichever side is wrong.",
    };

    /// A user's own vectors may use the tags of the embedded suite without explaining them again.
    pub fn find(suite: &'s Suite, name: &str) -> Option<Self> {
        sweep::trap(name).or_else(|| {
            match suite.tag(name).or_else(|| Suite::embedded().tag(name)) {
                Some(tag) => Some(Self {
                    trap: tag.trap(),
                    why: tag.why(),
                    fix: tag.fix(),
                }),
                None => (name == "fuzz").then_some(Self::FUZZ),
            }
        })
    }
}

/// The part of a suite to run. A case must pass each kind of filter that is given.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Ids, in which `*` stands for anything.
    pub ids: Vec<String>,
    pub tags: Vec<String>,
    /// A label as a user types it.
    pub charset: Option<String>,
    /// The implementation is not told the charset, so it gets only `charset` or the default.
    pub one_charset: bool,
    pub exhaustive: bool,
}

impl Selection {
    /// Whether the run leaves out cases that the implementation could have been given.
    pub fn is_filtered(&self) -> bool {
        !self.ids.is_empty() || !self.tags.is_empty() || self.charset.is_some() && !self.one_charset
    }

    /// The only charset to run under `profile`, if there is only one.
    pub fn charset_for(&self, profile: Profile) -> Result<Option<Charset>, Error> {
        let Some(label) = &self.charset else {
            return Ok(profile.default_charset().filter(|_| self.one_charset));
        };
        if profile.default_charset().is_some() {
            let charset = profile.charset(label);
            return charset
                .map(Some)
                .map_err(|error| Error::Usage(show::prose(&error.to_string())));
        }
        match Charset::from_label(label) {
            Ok(charset) if charset == Charset::UTF_8 => Ok(None),
            _ => Err(Error::Usage(format!(
                "the profile {profile} takes no charset"
            ))),
        }
    }

    pub(crate) fn wants_id(&self, id: &str) -> bool {
        self.ids.is_empty() || self.ids.iter().any(|pattern| matches(pattern, id))
    }

    pub(crate) fn wants_tags(&self, tags: &[impl AsRef<str>]) -> bool {
        self.tags.is_empty()
            || tags
                .iter()
                .any(|tag| self.tags.iter().any(|wanted| wanted == tag.as_ref()))
    }

    /// Refuses a filter that names nothing, since a typing error would pass for a clean run.
    pub(crate) fn check_names<'a>(
        &self,
        suite: &Suite,
        swept: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), Error> {
        let ids = || suite.cases().iter().map(Case::id);
        let is_known = |pattern: &&String| {
            ids().any(|id| matches(pattern, id)) || swept.clone().any(|id| matches(pattern, id))
        };
        if let Some(unknown) = self.ids.iter().find(|pattern| !is_known(pattern)) {
            let (hint, id) = (
                show::suggest(unknown, ids()),
                show::quote(unknown.as_bytes()),
            );
            return Err(Error::Usage(format!(
                "no case has the id {id}{hint}; `unpercent vectors` lists them"
            )));
        }
        let tags = suite
            .cases()
            .iter()
            .flat_map(Case::tags)
            .map(String::as_str);
        let tags: BTreeSet<_> = tags.chain(sweep::TAGS).collect();
        if let Some(unknown) = self.tags.iter().find(|tag| !tags.contains(tag.as_str())) {
            let (hint, tag) = (
                show::suggest(unknown, tags),
                show::quote(unknown.as_bytes()),
            );
            return Err(Error::Usage(format!(
                "no case has the tag {tag}{hint}; `unpercent vectors --tags` lists them"
            )));
        }
        Ok(())
    }

    /// The selected vectors that have an answer under `profile`.
    pub(crate) fn vectors<'s>(
        &self,
        suite: &'s Suite,
        profile: Profile,
    ) -> Result<Vec<Test<'s>>, Error> {
        let only = self.charset_for(profile)?;
        let mut tests = Vec::new();
        for case in suite.cases() {
            let Some(answer) = case.answer(profile.name()) else {
                continue;
            };
            let charset = charset_of(case, profile)?;
            if profile.takes_text() && str::from_utf8(case.input()).is_err() {
                let problem = format!("{profile} takes text, but the input is not UTF-8");
                return Err(Error::File {
                    place: format!("case {}", case.id()),
                    problem,
                });
            }
            if self.wants_id(case.id())
                && self.wants_tags(case.tags())
                && (only.is_none() || only == charset)
            {
                tests.push(Test {
                    id: case.id().into(),
                    request: Request {
                        input: case.input().to_vec(),
                        charset,
                    },
                    expected: answer.result().map(Cow::Borrowed),
                    trap: case.tags().first().map_or("untagged", String::as_str),
                    case: Some(case),
                });
            }
        }
        Ok(tests)
    }

    /// Everything selected under `profile`, which is never nothing: vectors, then sweeps.
    pub fn tests<'s>(&self, suite: &'s Suite, profile: Profile) -> Result<Vec<Test<'s>>, Error> {
        let mut tests = self.vectors(suite, profile)?;
        // A suite may hold an exported part of a sweep.
        let taken: BTreeSet<_> = suite.cases().iter().map(Case::id).collect();
        let swept = sweep::tests(self, profile)?.into_iter();
        tests.extend(swept.filter(|test| !taken.contains(&*test.id)));
        self.check_names(suite, tests.iter().map(|test| &*test.id))?;
        if tests.is_empty() {
            let scope = self
                .charset_for(profile)?
                .map(|charset| format!(" and the charset {charset}"));
            let scope = scope.unwrap_or_default();
            return Err(Error::Usage(format!(
                "none of the selected cases is for the profile {profile}{scope}"
            )));
        }
        Ok(tests)
    }
}

/// The charset in which `profile` reads `case`.
pub(crate) fn charset_of(case: &Case, profile: Profile) -> Result<Option<Charset>, Error> {
    let (Some(name), Some(_)) = (case.charset(), profile.default_charset()) else {
        return Ok(profile.default_charset());
    };
    let problem = match Charset::from_label(name) {
        Ok(charset) if charset.name() == name => return Ok(Some(charset)),
        Ok(charset) => {
            format!("a vector names its charset canonically: write {charset}, not {name}")
        }
        Err(error) => error.to_string(),
    };
    Err(Error::File {
        place: format!("case {}", case.id()),
        problem,
    })
}

/// Whether `id` fits `pattern`, in which `*` stands for anything.
pub(crate) fn matches(pattern: &str, id: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == id;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = id.strip_prefix(first).and_then(|id| id.strip_suffix(last));
    let skip = |id, part| str::split_once(id, part).map(|(_, after)| after);
    between
        .and_then(|id| middle.split('*').try_fold(id, skip))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_anything() {
        for pattern in [
            "hex/sign",
            "hex/*",
            "*sign",
            "*",
            "h*/*n",
            "*x*s*",
            "hex/**sign",
        ] {
            assert!(matches(pattern, "hex/sign"), "{pattern}");
        }
        for pattern in ["hex", "hex/", "*hex", "hex/si*ign", "*s*x*"] {
            assert!(!matches(pattern, "hex/sign"), "{pattern}");
        }
    }
}
