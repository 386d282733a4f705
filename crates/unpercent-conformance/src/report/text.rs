//! The report for a terminal.

use anstyle::{AnsiColor, Style};

use super::{Report, TRAP_LABELS};

impl Report<'_> {
    /// The failures by trap, then the verdict, which is thus what stays on the screen.
    pub fn text(&self, colour: bool) -> String {
        let paint = |style: Style, text: &str| match colour {
            true => format!("{style}{text}{style:#}"),
            false => text.to_owned(),
        };
        let (bold, red, green) = (
            Style::new().bold(),
            AnsiColor::Red.on_default(),
            AnsiColor::Green.on_default(),
        );
        let (full, named): (Vec<_>, Vec<_>) = self
            .groups()
            .into_iter()
            .partition(|group| !group.shown.is_empty());

        let mut lines = Vec::new();
        for group in &full {
            lines.push(format!("{}: {}", paint(bold, group.name), group.share));
            lines.extend(
                group
                    .explanation
                    .iter()
                    .map(|(label, text)| format!("  {label}: {text}")),
            );
            for &item in &group.shown {
                lines.push(format!(
                    "\n  {}  {}",
                    item.result.test.id,
                    paint(red, &item.status())
                ));
                lines.extend(self.details(item).iter().map(|line| format!("    {line}")));
            }
            lines.extend((group.hidden > 0).then(|| format!("\n  and {} more", group.hidden)));
            lines.push(String::new());
        }
        for group in &named {
            let mut explanation = group.explanation.iter();
            let trap = explanation.next().map(|(_, text)| format!(". {text}"));
            lines.push(format!(
                "{}: {}{}",
                paint(bold, group.name),
                group.share,
                trap.unwrap_or_default()
            ));
            // What is known of a failure is said once, though its trap is only named.
            for (label, text) in explanation.filter(|(label, _)| !TRAP_LABELS.contains(label)) {
                let line = format!("  {label}: {text}");
                if !lines.contains(&line) {
                    lines.push(line);
                }
            }
        }
        lines.extend((!named.is_empty()).then(String::new));

        lines.extend(self.remarks());
        if self.rerun.is_some() && full.iter().chain(&named).any(|group| group.hidden > 0) {
            lines.push("--all shows every failure, and --tag runs one trap.".into());
        }
        lines.extend(self.tallies());
        let word = if self.passes() {
            paint(green.bold(), "PASS")
        } else {
            paint(red.bold(), "FAIL")
        };
        lines.push(format!("{word}: {}\n", self.verdict()));
        lines.join("\n")
    }
}
