//! The vectors themselves: listed for a reader, or exported for another test runner.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;
use unpercent::{Charset, Profile};
use unpercent_vectors::{Answer, Case, Suite};

use crate::error::Error;
use crate::plan::{self, Selection, Test, Trap};
use crate::report::json;
use crate::{show, sweep};

/// Some cases of a suite.
#[derive(Debug)]
pub struct Listing<'s> {
    suite: &'s Suite,
    /// With a profile, each has only its answer under that one.
    cases: Vec<Cow<'s, Case>>,
    profile: Option<Profile>,
}

/// One case under one profile, in flat JSON.
#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    profile: &'a str,
    charset: Option<&'a str>,
    input: Option<&'a str>,
    input_hex: String,
    output: Option<&'a str>,
    output_hex: Option<String>,
    error: Option<&'a str>,
    tags: &'a [String],
    why: &'a str,
    source: &'a str,
    since: u32,
}

impl<'s> Listing<'s> {
    pub fn new(
        suite: &'s Suite,
        selection: &Selection,
        profile: Option<Profile>,
    ) -> Result<Self, Error> {
        if let Some(own) = profile {
            let cases = selection
                .tests(suite, own)?
                .into_iter()
                .map(|test| Cow::Owned(narrow(&test, own)));
            return Ok(Self {
                suite,
                cases: cases.collect(),
                profile,
            });
        }
        let names_sweep =
            |name: &String| name.starts_with(sweep::PREFIX) || sweep::TAGS.contains(&name.as_str());
        if selection.exhaustive || selection.ids.iter().chain(&selection.tags).any(names_sweep) {
            return Err(Error::Usage(
                "the sweeps are made for one profile; name it with --profile".into(),
            ));
        }
        selection.check_names(suite, std::iter::empty())?;
        let only = selection.charset_for(Profile::Whatwg)?;
        let cases = suite.cases().iter().filter(|case| {
            let charset = case.charset().unwrap_or(Charset::UTF_8.name());
            selection.wants_id(case.id())
                && selection.wants_tags(case.tags())
                && only.is_none_or(|only| only.name() == charset)
        });
        let cases: Vec<_> = cases.map(Cow::Borrowed).collect();
        if cases.is_empty() {
            return Err(Error::Usage("no case passes all the filters".into()));
        }
        Ok(Self {
            suite,
            cases,
            profile,
        })
    }

    /// A line for each case, or all that is known of a single one.
    pub fn text(&self) -> String {
        if let [case] = &self.cases[..] {
            return describe(case);
        }
        show::table(self.cases.iter().map(|case| {
            let answer = self.profile.and_then(|profile| case.answer(profile.name()));
            let answer = answer
                .map(|answer| format!(" -> {}", spell(answer)))
                .unwrap_or_default();
            let trap = case.tags().first().cloned().unwrap_or_default();
            [case.id().to_owned(), trap, input(case) + &answer]
        }))
    }

    /// The tags of the cases, each with its explanation.
    pub fn tags(&self) -> String {
        let blocks = self.traps().into_iter().map(|(name, (cases, trap))| {
            let parts = trap
                .iter()
                .flat_map(|trap| [("Trap", trap.trap), ("Why", trap.why), ("Fix", trap.fix)]);
            let parts: String = parts
                .map(|(label, text)| format!("  {label}: {}\n", show::prose(text)))
                .collect();
            format!("{name}: {}\n{parts}", show::count(cases, "case"))
        });
        blocks.collect::<Vec<_>>().join("\n")
    }

    fn traps(&self) -> BTreeMap<&str, (usize, Option<Trap<'_>>)> {
        let mut traps = BTreeMap::new();
        for tag in self.cases.iter().flat_map(|case| case.tags()) {
            traps
                .entry(tag.as_str())
                .or_insert_with(|| (0, Trap::find(self.suite, tag)))
                .0 += 1;
        }
        traps
    }

    /// One vector file, which `check --vectors` runs.
    pub fn toml(&self) -> String {
        let mut text = unpercent_vectors::to_toml(self.cases.iter().map(|case| &**case));
        for (name, trap) in self
            .traps()
            .into_iter()
            .filter_map(|(name, (_, trap))| Some((name, trap?)))
        {
            let [name, trap, why, fix] =
                [name, trap.trap, trap.why, trap.fix].map(|text| show::quote(text.as_bytes()));
            text += &format!("\n[tags.{name}]\ntrap = {trap}\nwhy = {why}\nfix = {fix}\n");
        }
        text
    }

    /// A row for each case and profile, with no defaults, exceptions or repeats left to resolve.
    pub fn json(&self) -> Result<String, Error> {
        let mut rows = Vec::new();
        for case in &self.cases {
            for (profile, answer) in case.answers() {
                let charset = match profile.parse() {
                    Ok(known) => plan::charset_of(case, known)?.map(|charset| charset.name()),
                    Err(_) => case.charset(),
                };
                let output = answer.result().ok();
                rows.push(Row {
                    id: case.id(),
                    profile,
                    charset,
                    input: str::from_utf8(case.input()).ok(),
                    input_hex: hex::encode(case.input()),
                    output: output.and_then(|output| str::from_utf8(output).ok()),
                    output_hex: output.map(hex::encode),
                    error: answer.result().err(),
                    tags: case.tags(),
                    why: case.why(),
                    source: answer.source(),
                    since: case.since(),
                });
            }
        }
        let tags: BTreeMap<_, _> = self
            .traps()
            .into_iter()
            .map(|(name, (_, trap))| (name, trap))
            .collect();
        let head = json!({ "format": 1, "suite_revision": self.suite.revision(), "tags": tags });
        Ok(json::document(head, "cases", rows.iter()))
    }
}

/// The vector that holds just `test`.
fn narrow(test: &Test<'_>, profile: Profile) -> Case {
    let answer = test
        .case
        .and_then(|case| case.answer(profile.name()))
        .cloned();
    let answer = answer.unwrap_or_else(|| match &test.expected {
        Ok(output) => Answer::accepted(output, sweep::SOURCE),
        Err(error) => Answer::rejected(error, None, sweep::SOURCE),
    });
    let (why, since) = test
        .case
        .map_or(("Part of a sweep.", 1), |case| (case.why(), case.since()));
    let case = Case::new(&*test.id, why, &*test.request.input)
        .with_since(since)
        .with_answer(profile.name(), answer);
    let case = test.tags().into_iter().fold(case, Case::with_tag);
    match test
        .request
        .charset
        .filter(|_| test.request.charset != profile.default_charset())
    {
        Some(charset) => case.with_charset(charset.name()),
        None => case,
    }
}

fn input(case: &Case) -> String {
    let charset = case.charset().map(|name| format!(" in {name}"));
    show::excerpt(case.input(), 0) + &charset.unwrap_or_default()
}

fn spell(answer: &Answer) -> String {
    answer.result().map_or_else(
        |error| format!("an error ({error})"),
        |output| show::excerpt(output, 0),
    )
}

fn describe(case: &Case) -> String {
    let facts = [
        ("id", case.id().to_owned()),
        ("why", show::prose(case.why())),
        ("tags", case.tags().join(", ")),
        ("input", input(case)),
    ];
    let answers = case.answers().map(|(profile, answer)| {
        [
            profile.to_owned(),
            format!("{}  ({})", spell(answer), show::prose(answer.source())),
        ]
    });
    let facts = facts
        .into_iter()
        .map(|(label, text)| [label.to_owned(), text]);
    format!("{}\n{}", show::table(facts), show::table(answers))
}
