//! Rewrites the answers in a vector file, and leaves the rest as its author wrote it.

use std::fmt;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, Table, value};
use unpercent_vectors::{Case, EncodeCase, Suite, to_toml};

use super::oracles::{Oracles, Question};

pub struct VectorFile {
    document: DocumentMut,
    /// The cases, with placeholders for answers.
    questions: Suite,
}

impl VectorFile {
    /// Reads a file whose cases may lack their answers.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let document: DocumentMut = text.parse().with_context(|| name.to_owned())?;
        let mut draft = document.clone();
        draft["sources"] = value(toml_edit::InlineTable::from_iter([("bytes", "")]));
        for case in tables(&mut draft, "case") {
            case.remove("skip");
            case["expect"] = "[{ output = '' }]".parse()?;
        }
        for case in tables(&mut draft, "encode") {
            case.remove("error");
            case["output"] = value("");
            case["source"] = value("");
        }
        Ok(Self {
            document,
            questions: Suite::parse(&format!("{name} without its answers"), &draft.to_string())?,
        })
    }

    pub fn answer(&mut self, oracles: &Oracles<'_>) -> Result<()> {
        if !self.questions.cases().is_empty() {
            let cases = decoded(self.questions.cases(), oracles)?;
            let mut answered: DocumentMut = to_toml(&cases).parse()?;
            let sources = self.document["sources"].or_insert(toml_edit::table());
            let sources = sources.as_table_mut().context("[sources] is no table")?;
            sources.clear();
            sources.extend(answered["sources"].as_table().into_iter().flatten());
            for (case, new) in tables(&mut self.document, "case").zip(tables(&mut answered, "case"))
            {
                replace(case, ["skip", "expect"].map(|key| (key, new.remove(key))));
            }
        }

        let questions = Vec::from_iter(self.questions.encode_cases().iter().map(encode_question));
        let answers = oracles.ask(&questions)?;
        for (case, answer) in tables(&mut self.document, "encode").zip(answers) {
            let answer = answer.with_context(|| format!("no oracle can answer {}", case["id"]))?;
            let output = answer.result().ok().map(str::from_utf8).transpose()?;
            let keys = [
                ("output", output.map(value)),
                ("error", answer.result().err().map(value)),
                ("source", Some(value(answer.source()))),
            ];
            replace(case, keys);
        }
        Ok(())
    }
}

impl fmt::Display for VectorFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document.fmt(f)
    }
}

fn tables<'a>(
    document: &'a mut DocumentMut,
    key: &str,
) -> impl Iterator<Item = &'a mut Table> + use<'a> {
    let array = document
        .as_table_mut()
        .get_mut(key)
        .and_then(Item::as_array_of_tables_mut);
    array.into_iter().flat_map(|array| array.iter_mut())
}

fn replace<const N: usize>(table: &mut Table, keys: [(&str, Option<Item>); N]) {
    for (key, item) in keys {
        table.remove(key);
        table.extend(item.map(|item| (key, item)));
    }
}

fn encode_question(case: &EncodeCase) -> Question<'_> {
    let verb = if case.ncr() { "encode-ncr" } else { "encode" };
    Question {
        id: case.id(),
        task: format!("{verb} {}", case.set()),
        charset: case.charset(),
        input: case.input().as_bytes(),
    }
}

/// `cases`, each with an answer under every profile that an oracle can speak for.
fn decoded(cases: &[Case], oracles: &Oracles<'_>) -> Result<Vec<Case>> {
    let applicable = |case: &Case| super::oracles::profiles(str::from_utf8(case.input()).is_ok());
    let mut questions = Vec::new();
    for case in cases {
        questions.extend(applicable(case).map(|profile| Question {
            id: case.id(),
            task: profile.into(),
            charset: case.charset(),
            input: case.input(),
        }));
    }
    let mut answers = oracles.ask(&questions)?.into_iter();
    let answered = cases.iter().map(|case| {
        let blank = Case::new(case.id(), "", "");
        (applicable(case).zip(answers.by_ref()))
            .filter_map(|(profile, answer)| Some((profile, answer?)))
            .fold(blank, |case, (profile, answer)| {
                case.with_answer(profile, answer)
            })
    });
    Ok(answered.collect())
}
