//! Asks the programs in conformance/oracles, and insists that they agree.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use unpercent_vectors::Answer;
use xshell::{Shell, cmd};

use crate::tools;

const EXODUS_BYTES: &str = "@exodus/bytes@1.16.0";
const WHATWG_URL: &str = "whatwg-url@17.3.2";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Oracle {
    Model,
    Node,
    Chromium,
    Go,
    Java,
    Python2,
    Python3,
    Urlencoding,
}

use Oracle::{Chromium, Go, Java, Model, Node, Python2, Python3, Urlencoding};

const BYTE_PROFILES: [(&str, &[Oracle]); 5] = [
    ("bytes", &[Model, Node]),
    ("bytes-form", &[Model, Node]),
    ("rfc3986", &[Model, Go]),
    ("rfc3986-form", &[Model, Go]),
    ("python25-str", &[Python2]),
];

const TEXT_PROFILES: [(&str, &[Oracle]); 14] = [
    ("whatwg", &[Model, Chromium]),
    ("whatwg-form", &[Model, Chromium]),
    ("whatwg-fatal", &[Model, Chromium, Urlencoding]),
    ("strict", &[Model]),
    ("readable", &[Model]),
    ("ecmascript-component", &[Model, Node]),
    ("ecmascript-uri", &[Model, Node]),
    ("ecmascript-unescape", &[Node]),
    ("java", &[Model, Java]),
    ("python3", &[Python3]),
    ("python25-unicode", &[Python2]),
    ("python27-unicode", &[Python2]),
    ("python25-unquote-u", &[Python2]),
    ("python25-double-conversion", &[Python2]),
];

/// The profiles that take an input, which `is_text` if it is valid UTF-8.
pub fn profiles(is_text: bool) -> impl Iterator<Item = &'static str> {
    let text = TEXT_PROFILES.iter().filter(move |_| is_text);
    BYTE_PROFILES.iter().chain(text).map(|(name, _)| *name)
}

pub struct Question<'a> {
    pub id: &'a str,
    /// A profile, or what to encode with.
    pub task: String,
    pub charset: Option<&'a str>,
    pub input: &'a [u8],
}

impl Question<'_> {
    fn is_for(&self, oracle: Oracle) -> bool {
        let mut all = BYTE_PROFILES.iter().chain(&TEXT_PROFILES);
        match all.find(|(name, _)| *name == self.task) {
            Some((_, oracles)) => oracles.contains(&oracle),
            None => matches!(oracle, Node | Python3),
        }
    }

    fn line(&self) -> String {
        let charset = self.charset.unwrap_or("-");
        format!("{}\t{charset}\t{}\n", self.task, hex::encode(self.input))
    }
}

pub struct Oracles<'a> {
    sh: &'a Shell,
    python2: PathBuf,
    node_modules: PathBuf,
}

impl<'a> Oracles<'a> {
    pub fn install(sh: &'a Shell) -> Result<Self> {
        let programs = [
            ("chromium", "chromium"),
            ("go", "golang-go"),
            ("javac", "openjdk-17-jdk-headless"),
            ("npm", "npm"),
            ("python3", "python3"),
        ];
        for (program, package) in programs {
            if cmd!(sh, "which {program}").quiet().output().is_err() {
                tools::debian(sh, &[package])?;
            }
        }
        let prefix = tools::root().join("target/oracles");
        sh.create_dir(&prefix)?;
        cmd!(
            sh,
            "npm install --prefix {prefix} --prefer-offline --no-audit --ignore-scripts"
        )
        .args(["--loglevel=error", EXODUS_BYTES, WHATWG_URL])
        .quiet()
        .ignore_stdout()
        .run()?;
        Ok(Self {
            sh,
            python2: tools::python27(sh)?,
            node_modules: prefix.join("node_modules"),
        })
    }

    /// The answer to each question, or `None` where no oracle has one.
    pub fn ask(&self, questions: &[Question<'_>]) -> Result<Vec<Option<Answer>>> {
        let mut replies = vec![Vec::new(); questions.len()];
        for oracle in [
            Model,
            Node,
            Chromium,
            Go,
            Java,
            Python2,
            Python3,
            Urlencoding,
        ] {
            let (asked, slots): (Vec<_>, Vec<_>) = (questions.iter().zip(&mut replies))
                .filter(|(question, _)| question.is_for(oracle))
                .unzip();
            if asked.is_empty() {
                continue;
            }
            let lines = self.run(oracle, &asked)?;
            ensure!(
                lines.lines().count() == asked.len(),
                "{oracle:?} left questions unanswered"
            );
            for (slot, line) in slots.into_iter().zip(lines.lines()) {
                slot.extend(parse_reply(line).with_context(|| format!("{oracle:?}'s reply"))?);
            }
        }

        let mut disputes = Vec::new();
        for (question, replies) in questions.iter().zip(&replies) {
            if (replies.iter()).any(|reply| reply.result().ok() != replies[0].result().ok()) {
                disputes.push(format!("{} under {}", question.id, question.task));
            }
        }
        ensure!(
            disputes.is_empty(),
            "the oracles disagree on\n{}",
            disputes.join("\n")
        );
        Ok(replies.iter().map(|replies| merge(replies)).collect())
    }

    fn run(&self, oracle: Oracle, questions: &[&Question<'_>]) -> Result<String> {
        let (program, arguments): (OsString, &[&str]) = match oracle {
            Model => ("python3".into(), &["model.py"]),
            Node => ("node".into(), &["node.js"]),
            Chromium => ("node".into(), &["chromium.js"]),
            Go => ("go".into(), &["run", "go.go"]),
            Java => ("java".into(), &["Java.java"]),
            Python2 => (self.python2.clone().into(), &["cpython2.py"]),
            Python3 => ("python3".into(), &["cpython3.py"]),
            Urlencoding => return questions.iter().copied().map(urlencoding_reply).collect(),
        };
        let _inside = self.sh.push_dir("conformance/oracles");
        let replies = cmd!(self.sh, "{program} {arguments...}")
            .env("NODE_PATH", &self.node_modules)
            .env("EXODUS_BYTES", EXODUS_BYTES)
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .stdin(String::from_iter(questions.iter().map(|it| it.line())))
            .read()?;
        Ok(replies)
    }
}

fn urlencoding_reply(question: &Question<'_>) -> Result<String> {
    const SOURCE: &str = "urlencoding 2.1.3";
    if question.charset.is_some_and(|charset| charset != "utf-8") {
        return Ok("unsupported\n".into());
    }
    Ok(match urlencoding::decode(str::from_utf8(question.input)?) {
        Ok(output) => format!("ok\t{}\t{SOURCE}\n", hex::encode(&*output)),
        Err(_) => format!("error\t\t{SOURCE}\n"),
    })
}

fn parse_reply(line: &str) -> Result<Option<Answer>> {
    Ok(Some(match Vec::from_iter(line.split('\t'))[..] {
        ["unsupported"] => return Ok(None),
        ["ok", output, source] => Answer::accepted(hex::decode(output)?, source),
        ["error", error, source] => match error.split_once(' ') {
            Some((name, at)) => Answer::rejected(name, Some(at.parse()?), source),
            None => Answer::rejected(error, None, source),
        },
        _ => bail!("cannot read {line:?}"),
    }))
}

/// The first of some agreeing replies, which is the one that names errors, with the sources of all.
fn merge(replies: &[Answer]) -> Option<Answer> {
    let sources = replies
        .iter()
        .map(Answer::source)
        .filter(|it| !it.is_empty());
    let source = Vec::from_iter(sources).join("; ");
    let first = replies.first()?;
    Some(match first.result() {
        Ok(output) => Answer::accepted(output, &source),
        Err(error) => Answer::rejected(error, first.at(), &source),
    })
}
