//! The `python:` tables against real Pythons, on every sequence of up to three bytes.

use std::io::{BufRead, BufReader, Split};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use unpercent::Charset;
use xshell::{Shell, cmd};

use super::differences::Differences;
use crate::tools;

// The marks that tables.py writes.
const END_OF_BLOCK: u8 = 0xff;
const SEPARATOR: char = '\u{ffff}';
const ERROR: char = '\u{fffe}';

/// A Python that is going through one table.
struct Python {
    version: String,
    child: Child,
    blocks: Split<BufReader<ChildStdout>>,
    differences: Differences,
}

impl Python {
    fn start(sh: &Shell, program: &Path, codec: &str) -> Result<Self> {
        let script = "import platform; print(platform.python_version())";
        let version = cmd!(sh, "{program} -c {script}").read()?;
        let mut child = Command::new(program)
            .args(["-c", include_str!("tables.py"), codec])
            .stdout(Stdio::piped())
            .spawn()?;
        let stdout = child.stdout.take().expect("stdout is piped");
        Ok(Self {
            version,
            child,
            blocks: BufReader::new(stdout).split(END_OF_BLOCK),
            differences: Differences::default(),
        })
    }

    fn compare_block(&mut self, prefix: &[u8], ours: &str) -> Result<()> {
        let theirs = String::from_utf8(self.blocks.next().context("Python stopped early")??)?;
        if theirs == ours {
            return Ok(());
        }
        ensure!(
            theirs.split(SEPARATOR).count() == 256,
            "a block is not whole"
        );
        let answers = ours.split(SEPARATOR).zip(theirs.split(SEPARATOR));
        for (last, (ours, theirs)) in (0..=u8::MAX).zip(answers) {
            if ours != theirs {
                let sequence = [prefix, &[last]].concat();
                self.differences.add(&sequence, show(ours), show(theirs));
            }
        }
        Ok(())
    }
}

fn show(answer: &str) -> String {
    match answer.strip_prefix(ERROR) {
        Some(offset) => format!("an error at byte {offset}"),
        None => format!("\"{}\"", answer.escape_default()),
    }
}

/// What tables.py should write for `prefix`.
fn block(charset: Charset, prefix: &[u8]) -> String {
    let mut block = String::with_capacity(2048);
    let mut sequence = [prefix, &[0]].concat();
    for last in 0..=u8::MAX {
        sequence[prefix.len()] = last;
        match charset.decode(&sequence) {
            Ok(text) => block.push_str(&text),
            Err(error) => {
                block.push(ERROR);
                block.push(char::from(b'0' + error.range().start as u8));
            }
        }
        block.push(SEPARATOR);
    }
    block.pop();
    block
}

fn prefixes() -> impl Iterator<Item = Vec<u8>> {
    let one = (0..=u8::MAX).map(|byte| vec![byte]);
    let two = (0..=u16::MAX).map(|pair| pair.to_be_bytes().to_vec());
    [Vec::new()].into_iter().chain(one).chain(two)
}

pub fn run() -> Result<()> {
    let sh = tools::shell()?;
    tools::debian(&sh, &["python3"])?;
    let python27 = tools::python27(&sh)?;
    let mut total = 0;
    for codec in ["shift_jis", "cp932", "euc_jp"] {
        let charset: Charset = format!("python:{codec}").parse()?;
        let mut pythons = [
            Python::start(&sh, Path::new("python3"), codec)?,
            Python::start(&sh, &python27, codec)?,
        ];
        let (mut sequences, mut invalid) = (0, 0);
        for prefix in prefixes() {
            let ours = block(charset, &prefix);
            sequences += 256;
            invalid += ours.matches(ERROR).count();
            for python in &mut pythons {
                python.compare_block(&prefix, &ours)?;
            }
        }
        for mut python in pythons {
            ensure!(python.child.wait()?.success(), "Python failed");
            println!(
                "{charset} against Python {}: {sequences} sequences, {} valid, {}",
                python.version,
                sequences - invalid,
                python.differences
            );
            total += python.differences.count;
        }
    }
    ensure!(total == 0, "the tables differ from Python's");
    Ok(())
}
