//! The report for programs.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::{Item, Report};
use crate::Reply;
use crate::plan::Trap;
use crate::run::Verdict;

const FORMAT: u32 = 1;

/// Bytes as hex, and as text too if they are UTF-8.
#[derive(Serialize)]
struct Bytes<'a> {
    hex: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

impl<'a> From<&'a [u8]> for Bytes<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self {
            hex: hex::encode(bytes),
            text: str::from_utf8(bytes).ok(),
        }
    }
}

/// A JSON object with one list at its end, written an item a line, so that no tree of it is built.
///
/// DEL, the C1 controls and the like are escaped too, which JSON allows but does not ask.
pub(crate) fn document(
    head: serde_json::Value,
    key: &str,
    items: impl Iterator<Item = impl Serialize>,
) -> String {
    let head = format!("{head:#}");
    let items = items.map(|item| serde_json::to_string(&item).expect("all keys are strings"));
    let items: Vec<_> = items.map(|item| format!("\n    {item}")).collect();
    let text = format!(
        "{},\n  \"{key}\": [{}\n  ]\n}}\n",
        head.trim_end_matches('}').trim_end(),
        items.join(",")
    );
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c != '\n' && crate::show::is_hidden(c) {
            safe.extend(
                c.encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!("\\u{unit:04x}")),
            );
        } else {
            safe.push(c);
        }
    }
    safe
}

impl Report<'_> {
    pub fn json(&self) -> String {
        let run = self.run;
        let counts =
            BTreeMap::from(Verdict::ALL.map(|verdict| (verdict.name(), run.count(verdict))));
        let traps = run.failures().map(|result| result.test.trap);
        let traps: BTreeMap<_, _> = traps
            .map(|name| (name, Trap::find(run.suite, name)))
            .collect();
        let nearest = run
            .nearest
            .iter()
            .map(|(profile, count)| json!({ "profile": profile.name(), "differences": count }));
        let baseline = self.comparison.as_ref().map(|_| {
            BTreeMap::from(
                ["known", "new", "changed", "fixed", "later"]
                    .map(|name| (name, self.changes(name))),
            )
        });
        let head = json!({
            "format": FORMAT,
            "passed": self.passes(),
            "verdict": self.verdict(),
            "implementation": { "name": run.identity.name, "version": run.identity.version },
            "profile": run.profile.name(),
            "suite_revision": run.suite.revision(),
            "counts": counts,
            "not_run": run.not_run,
            "gave_up": run.gave_up,
            "nearest": nearest.collect::<Vec<_>>(),
            "baseline": baseline,
            "remarks": self.remarks(),
            "traps": traps,
        });
        let results = self.items().filter(|&item| self.is_listed(item));
        document(head, "results", results.map(|item| self.json_result(item)))
    }

    fn json_result(&self, item: Item<'_>) -> serde_json::Value {
        let (result, test) = (item.result, &item.result.test);
        let mut value = json!({
            "id": test.id,
            "verdict": result.verdict,
            "tags": test.tags(),
            "charset": test.request.charset.map(|charset| charset.name()),
        });
        if let Some(name) = item.change.name() {
            value["baseline"] = name.into();
        }
        if !result.verdict.is_failure() && !self.fails(item) {
            return value;
        }
        value["input"] = json!(Bytes::from(&*test.request.input));
        value["expected"] = match &test.expected {
            Ok(output) => json!(Bytes::from(&**output)),
            Err(error) => json!({ "error": error }),
        };
        value["actual"] = match &result.outcome {
            Ok(Reply::Output(output)) => json!(Bytes::from(&**output)),
            Ok(Reply::Error(message)) => json!({ "error": message }),
            Ok(Reply::Unsupported) => json!(null),
            Err(fault) => json!({ "fault": fault.detail, "stderr": fault.log }),
        };
        value["source"] = test.source(self.run.profile).into();
        value["rerun"] = self.rerun_command(result).into();
        if let notes @ [_, ..] = &self
            .notes
            .iter()
            .filter(|note| note.explains(test))
            .collect::<Vec<_>>()[..]
        {
            value["notes"] = notes
                .iter()
                .map(|note| json!({ "verdict": note.verdict, "text": note.text }))
                .collect();
        }
        value
    }
}
