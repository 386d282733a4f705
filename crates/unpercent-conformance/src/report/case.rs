//! One case, spelled out for a reader.

use std::ffi::OsStr;

use super::{Item, Report};
use crate::Reply;
use crate::baseline::Change;
use crate::run::{Tested, Verdict};
use crate::show;

impl Item<'_> {
    /// Such as "wrong answer" or "new: crash".
    pub(super) fn status(self) -> String {
        let words = self.result.verdict.words(1);
        match self.change {
            Change::Later => format!("added later: {words}"),
            change => change
                .name()
                .map_or(words.to_owned(), |name| format!("{name}: {words}")),
        }
    }
}

impl Report<'_> {
    pub(super) fn rerun_command(&self, result: &Tested<'_>) -> Option<String> {
        let rerun = self.rerun.as_ref()?;
        let id = ["--id", &result.test.id].map(OsStr::new);
        let words = rerun.before.iter().map(AsRef::as_ref).chain(id);
        Some(show::command(
            words.chain(rerun.after.iter().map(AsRef::as_ref)),
        ))
    }

    /// Labelled lines.
    pub(super) fn details(&self, Item { result, change }: Item<'_>) -> Vec<String> {
        let test = &result.test;
        let outputs = test
            .expected
            .as_deref()
            .ok()
            .zip(result.output())
            .filter(|(a, b)| a != b);
        let focus = outputs.map_or(0, |(expected, actual)| {
            show::first_difference(expected, actual)
        });
        let charset = test
            .request
            .charset
            .filter(|_| test.request.charset != self.run.profile.default_charset());
        let charset = charset
            .map(|charset| format!(" in {charset}"))
            .unwrap_or_default();

        let mut rows = vec![("input", show::excerpt(&test.request.input, 0) + &charset)];
        rows.push(match &test.expected {
            Ok(output) => ("expected", show::excerpt(output, focus)),
            Err(error) => ("expected", format!("an error ({error})")),
        });
        rows.push((
            "actual",
            match &result.outcome {
                Ok(Reply::Output(output)) => show::excerpt(output, focus),
                Ok(Reply::Error(message)) if message.is_empty() => "an error".into(),
                Ok(Reply::Error(message)) => format!("an error ({message})"),
                Ok(Reply::Unsupported) => "unsupported".into(),
                Err(fault) => fault.detail.clone(),
            },
        ));
        rows.extend(
            outputs
                .and_then(|(expected, actual)| difference(expected, actual, focus))
                .map(|text| ("differs", text)),
        );
        if let Err(fault) = &result.outcome {
            rows.extend(
                fault
                    .log
                    .iter()
                    .enumerate()
                    .map(|(index, line)| (if index == 0 { "stderr" } else { "" }, line.clone())),
            );
        }
        if let Change::Changed(record) | Change::Fixed(record) = change {
            rows.push(("was", record.to_string()));
        }
        if self.all || self.run.results.len() == 1 {
            rows.extend(test.case.map(|case| ("reason", show::prose(case.why()))));
            rows.push(("source", show::prose(test.source(self.run.profile))));
        }
        if result.verdict != Verdict::Pass {
            rows.extend(self.rerun_command(result).map(|command| ("rerun", command)));
        }
        rows.into_iter()
            .map(|(label, text)| format!("{label:9} {text}"))
            .collect()
    }
}

/// Points at the first difference where the eye would miss it: far in, or between look-alikes.
fn difference(expected: &[u8], actual: &[u8], at: usize) -> Option<String> {
    let at = show::character_start(expected, at);
    match (
        show::character_at(expected, at),
        show::character_at(actual, at),
    ) {
        (Some(wanted), Some(got))
            if wanted != got
                && ![wanted, got].into_iter().any(show::is_hidden)
                && !(wanted.is_ascii() && got.is_ascii()) =>
        {
            Some(format!(
                "at byte {at}: U+{:04X}, not U+{:04X}",
                u32::from(got),
                u32::from(wanted)
            ))
        }
        _ => (at > 32).then(|| format!("at byte {at}")),
    }
}
