//! Measures how much damage is repaired, and how many clean lines are changed.

use std::collections::HashMap;

use anyhow::Result;
use encoding_rs::WINDOWS_1252;
use unpercent_recover::{Language, Repairer};

use super::accuracy::Set;
use super::report::{Report, Tally};
use super::samples::{Sampler, Words};

/// How words are damaged, and what stands beside them.
struct Setting<'a> {
    name: &'static str,
    damage: fn(&[u8]) -> String,
    neighbours: &'a [String],
    gap: &'static str,
    tolerance: f64,
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub fn damaged(
    report: &mut Report,
    sampler: &mut Sampler,
    sets: &[Set],
    japanese: &Words,
    latin: &Words,
) -> Result<()> {
    let nothing = [String::new()];
    let alone = |name, damage| Setting {
        name,
        damage,
        neighbours: &nothing,
        gap: "",
        tolerance: 0.01,
    };
    let beside = |name, neighbours, gap, tolerance| Setting {
        neighbours,
        gap,
        tolerance,
        ..alone(name, latin1)
    };
    let settings = [
        alone("", latin1),
        alone(", windows-1252 look", |bytes| {
            WINDOWS_1252.decode_without_bom_handling(bytes).0.into()
        }),
        alone(", damaged twice", |bytes| latin1(latin1(bytes).as_bytes())),
        beside(", touching Japanese", japanese, "", 0.01),
        beside(", beside a Latin word", latin, " ", 0.03),
        beside(", touching a Latin word", latin, "", 0.03),
    ];
    report.header("Repaired | `--charset` | `--lang` | No hint");
    for set in sets {
        let count = if set.in_every_setting {
            settings.len()
        } else {
            1
        };
        for setting in &settings[..count] {
            let tallies = measure(set, setting, sampler)?;
            let name = format!("{}{}", set.name, setting.name);
            let target = Some(setting.tolerance);
            report.judge(&format!("{name}, repaired by charset"), &tallies[0], target);
            report.judge(
                &format!("{name}, repaired by language"),
                &tallies[1],
                target,
            );
            // Short words in the other languages need a hint.
            let target = target.filter(|_| set.language == Language::Japanese);
            report.judge(
                &format!("{name}, repaired with no hint"),
                &tallies[2],
                target,
            );
            let rates = tallies.map(|tally| format!("{:.2}%", 100.0 * (1.0 - tally.share())));
            println!("| {name} | {} |", rates.join(" | "));
        }
    }
    Ok(())
}

/// The tallies with the charset named, with the language as a hint, and with neither.
fn measure(set: &Set, setting: &Setting<'_>, sampler: &mut Sampler) -> Result<[Tally; 3]> {
    let [mut hinted, mut unhinted] = [Some(set.language), None].map(Repairer::new);
    let mut named = HashMap::new();
    for encoding in &set.encodings {
        named.insert(
            encoding.name(),
            Repairer::for_charset(encoding.name().parse()?),
        );
    }
    let mut tallies = <[Tally; 3]>::default();
    for (word, encoding, bytes) in set.cases() {
        let (neighbour, gap) = (sampler.pick(setting.neighbours), setting.gap);
        let is_first = *sampler.pick(&[false, true]);
        let place = |text: &str| match is_first {
            true => format!("{text}{gap}{neighbour}"),
            false => format!("{neighbour}{gap}{text}"),
        };
        let (line, expected) = (place(&(setting.damage)(&bytes)), place(word));
        // Most words in windows-1252 come through unharmed.
        if line != expected {
            let repairers = named
                .get_mut(encoding.name())
                .into_iter()
                .chain([&mut hinted, &mut unhinted]);
            for (repairer, tally) in repairers.zip(&mut tallies) {
                tally.check(&expected, repairer.repair(&line)?.text());
            }
        }
    }
    Ok(tallies)
}

pub fn clean(report: &mut Report, rows: &[(&str, &Words)]) {
    report.by_hint(
        "Clean lines changed | Lines",
        rows,
        1.0 / 2500.0,
        |lines, hint| {
            let (mut repairer, mut tally) = (Repairer::new(hint), Tally::default());
            for line in lines {
                tally.check(
                    line,
                    repairer.repair(line).map_or("", |repair| repair.text()),
                );
            }
            tally
        },
    );
}
