//! The report for a pull request or a job summary.

use super::Report;

impl Report<'_> {
    pub fn markdown(&self) -> String {
        let word = if self.passes() { "PASS" } else { "FAIL" };
        let summary = self.tallies().into_iter().chain(self.remarks());
        let mut blocks = vec![
            format!("## {word}: {}", escape(&self.verdict())),
            summary
                .map(|line| format!("- {}", escape(&line)))
                .collect::<Vec<_>>()
                .join("\n"),
        ];
        for group in self.groups() {
            blocks.push(format!("### {}: {}", escape(group.name), group.share));
            blocks.extend(
                group
                    .explanation
                    .iter()
                    .map(|(label, text)| format!("**{label}:** {}", escape(text))),
            );
            for &item in &group.shown {
                let heading = format!("{}  {}", item.result.test.id, item.status());
                blocks.push(code_block(&format!(
                    "{heading}\n{}",
                    self.details(item).join("\n")
                )));
            }
            if group.hidden > 0 && !group.shown.is_empty() {
                blocks.push(format!("And {} more.", group.hidden));
            }
        }
        blocks.join("\n\n") + "\n"
    }
}

/// Disarms inline markup, and the autolinks and mentions of GitHub's dialect. No text starts a block.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if r"\`*_[]<>&|~#!$@".contains(c)
            || c == '/' && escaped.ends_with(':')
            || c == '.' && escaped.ends_with("www")
        {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

fn code_block(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_run + 1));
    format!("{fence}text\n{text}\n{fence}")
}
