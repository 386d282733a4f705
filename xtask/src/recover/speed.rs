//! Times the command line beside nkf, on the same files.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use unpercent::{Charset, Encoder};
use xshell::{Shell, cmd};

use super::corpus::Split;
use super::samples::Sampler;
use crate::tools;

const LINES: usize = 300_000;
const RUNS: usize = 5;
const LOG_LINE: &str = r#"203.0.113.7 - - [01/Mar/2009:10:00:00 +0900] "GET /search?q=@ HTTP/1.1" 200 5120 "http://example.com/" "Mozilla/5.0 (Windows NT 6.1)""#;

pub fn measure() -> Result<()> {
    let sh = tools::shell()?;
    tools::debian(&sh, &["mecab-ipadic", "nkf"])?;
    let unpercent = tools::unpercent(&sh)?;
    let dir = tempfile::tempdir()?;
    let (input, output) = (dir.path().join("input"), dir.path().join("output"));
    let charsets = [Charset::UTF_8, Charset::SHIFT_JIS, Charset::EUC_JP];
    let terms = Sampler::new(Split::Test, LINES).japanese_terms()?;
    let encode = |(term, charset)| Some((term, Encoder::new(charset).encode(term).ok()?));
    let pairs = terms
        .iter()
        .map(String::as_str)
        .zip(charsets.into_iter().cycle());
    let (terms, values): (Vec<_>, Vec<_>) = pairs.filter_map(encode).unzip();

    println!("| Times as fast as nkf | Input | `--lang ja` | No hint |\n|---|---|--:|--:|");
    for (name, template) in [("access log", LOG_LINE), ("bare values", "@")] {
        let escaped: String = values
            .iter()
            .map(|value| template.replace('@', value) + "\n")
            .collect();
        let damaged = unpercent::Decoder::new(Charset::LATIN_1).decode(&escaped)?;
        fs::write(&input, &escaped)?;
        // nkf cannot repair, so both commands are held to its time on the escaped file.
        let nkf = cpu_time(&sh, Path::new("nkf"), "-w --url-input", &input, &output)?;
        for (command, text) in [("decode --charset auto", &*escaped), ("repair", &damaged)] {
            fs::write(&input, text)?;
            print!("| `{command}` | {name} |");
            for hint in [" --lang ja", ""] {
                let ours = cpu_time(
                    &sh,
                    &unpercent,
                    &format!("{command}{hint}"),
                    &input,
                    &output,
                )?;
                let result = fs::read_to_string(&output)?;
                let lines = result.split('\n').zip(terms.iter());
                let right = lines.filter(|(line, term)| line.contains(**term)).count();
                ensure!(
                    right * 100 > values.len() * 95,
                    "`{command}` got only {right} lines right"
                );
                print!(" {:.1} |", nkf / ours);
            }
            println!();
        }
    }
    Ok(())
}

/// The least of several runs, in seconds.
fn cpu_time(sh: &Shell, program: &Path, options: &str, input: &Path, output: &Path) -> Result<f64> {
    let script = format!(r#"TIMEFORMAT='%U %S'; time "$0" {options} <"$1" >"$2" 2>/dev/null"#);
    let mut least = f64::INFINITY;
    for _ in 0..RUNS {
        let times = cmd!(sh, "bash -c {script} {program} {input} {output}").read_stderr()?;
        least = least.min(
            times
                .split_whitespace()
                .map(str::parse::<f64>)
                .sum::<Result<_, _>>()?,
        );
    }
    Ok(least)
}
