//! A timed run of the libFuzzer targets in fuzz/.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::toolchain;
use crate::tools;

const WORK: &str = "target/fuzz";
/// An input that takes longer than ten seconds is a finding too.
const TIMEOUT: &str = "-timeout=10";

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  cargo xtask fuzz --seconds 2 --sanitizer none
  cargo xtask fuzz --seconds 600 text window")]
pub struct Campaign {
    /// The targets to run [default: all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// How long to run each target
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// `address` needs nightly Rust [default: address if nightly is installed]
    #[arg(long, value_parser = ["address", "none"])]
    sanitizer: Option<String>,
}

impl Campaign {
    pub fn run(self) -> Result<()> {
        let sh = tools::shell()?;
        toolchain::plugin(&sh, "fuzz", "0.13.2")?;
        let known = cmd!(sh, "cargo fuzz list").read()?;
        let mut targets: Vec<&str> = self.targets.iter().map(String::as_str).collect();
        for target in &targets {
            let is_known = known.lines().any(|name| name == *target);
            ensure!(
                is_known,
                "there is no target `{target}`; the targets are:\n{known}"
            );
        }
        if targets.is_empty() {
            targets.extend(known.lines());
        }
        let binaries = self.build(&sh)?;
        sh.remove_path(format!("{WORK}/seeds"))?;
        properties(&sh)
            .args(["seeds", &format!("{WORK}/seeds")])
            .run()?;

        println!(
            "{:<12} {:>11} {:>7} {:>9} {:>7}",
            "target", "executions", "edges", "features", "corpus"
        );
        let mut failed = Vec::new();
        for target in targets {
            if !self.fuzz(&sh, target, &binaries.join(target))? {
                failed.push(target);
            }
        }
        ensure!(
            failed.is_empty(),
            "findings in {}: see fuzz/artifacts",
            failed.join(", ")
        );
        Ok(())
    }

    /// Builds every target, and returns their directory.
    fn build(&self, sh: &Shell) -> Result<PathBuf> {
        if !toolchain::succeeds(cmd!(sh, "c++ --version")) {
            tools::debian(sh, &["g++"]).context("libFuzzer needs a C++ compiler")?;
        }
        let sanitizer = match &self.sanitizer {
            Some(sanitizer) => sanitizer,
            None if toolchain::has_nightly(sh) => "address",
            None => "none",
        };
        // A panic names its own line, and the rest of the debug information is slow to make.
        let mut build = cmd!(sh, "cargo").env("RUSTFLAGS", "-Cdebuginfo=0");
        if sanitizer == "address" {
            toolchain::require_nightly(sh)?;
            build = cmd!(sh, "rustup run nightly cargo");
        }
        let directory = sh.current_dir().join(WORK).join(sanitizer);
        let host = toolchain::host(sh)?;
        // Only there does cargo read the profile in fuzz/.cargo.
        let _inside = sh.push_dir("fuzz");
        build
            .args([
                "fuzz",
                "build",
                "--fuzz-dir=.",
                "--features=libfuzzer",
                "--codegen-units=16",
            ])
            .args(["--sanitizer", sanitizer, "--target", &host, "--target-dir"])
            .arg(&directory)
            .env("CXXFLAGS", "-g0")
            .env("CARGO_TERM_QUIET", "true")
            .run()?;
        Ok(directory.join(host).join("release"))
    }

    /// Runs one target and prints its figures. Returns whether its properties held.
    fn fuzz(&self, sh: &Shell, target: &str, binary: &Path) -> Result<bool> {
        let corpus = sh.create_dir(format!("fuzz/corpus/{target}"))?;
        let crash = sh
            .create_dir(format!("fuzz/artifacts/{target}"))?
            .join("crash");
        sh.remove_path(&crash)?;
        let seconds = self.seconds.to_string();
        let run = cmd!(
            sh,
            "{binary} {corpus} {WORK}/seeds/{target} -dict={WORK}/seeds/{target}.dict -max_len=2048 {TIMEOUT}
             -max_total_time={seconds} -exact_artifact_path={crash} -print_final_stats=1"
        );
        let output = run.ignore_status().output()?;
        let log = String::from_utf8_lossy(&output.stderr);
        let log_path = format!("{WORK}/{target}.log");
        sh.write_file(&log_path, &*log)?;
        let figure = |key| last_figure(&log, key).unwrap_or("-");
        let [executions, edges, features, inputs] =
            ["stat::number_of_executed_units:", " cov:", " ft:", " corp:"].map(figure);
        println!("{target:<12} {executions:>11} {edges:>7} {features:>9} {inputs:>7}");
        if !output.status.success() {
            ensure!(
                crash.exists(),
                "{target} stopped with {}: see {log_path}",
                output.status
            );
            report(sh, target, binary, &crash)?;
        }
        Ok(output.status.success())
    }
}

/// Minimises a crash, shows why it fails, and writes it as a test and a vector.
fn report(sh: &Shell, target: &str, binary: &Path, crash: &Path) -> Result<()> {
    let minimal = crash.with_file_name("minimal");
    sh.copy_file(crash, &minimal)?;
    let minimise = cmd!(
        sh,
        "{binary} {crash} {TIMEOUT} -minimize_crash=1 -max_total_time=5 -exact_artifact_path={minimal}"
    );
    // Each step crashes on purpose, and symbols for its stack trace would take most of the time.
    toolchain::succeeds(
        minimise
            .env("ASAN_OPTIONS", "symbolize=0")
            .env("RUST_BACKTRACE", "0"),
    );

    let replay = cmd!(sh, "{binary} {minimal} {TIMEOUT}").env("RUST_BACKTRACE", "0");
    let replayed = replay.ignore_status().output()?;
    if replayed.status.success() {
        println!("    This sample does not fail alone: see {WORK}/{target}.log");
        return Ok(());
    }
    let log = String::from_utf8_lossy(&replayed.stderr);
    let cause = log
        .lines()
        .skip_while(|line| !line.starts_with("Running:"))
        .skip(1);
    cause.take(8).for_each(|line| println!("    {line:.300}"));

    let finding = properties(sh).args(["finding", target]).arg(minimal);
    // A fault that ends the process, or never ends, leaves the test but no vector.
    finding
        .arg(format!("fuzz/artifacts/{target}"))
        .ignore_status()
        .run()?;
    Ok(())
}

fn properties(sh: &Shell) -> xshell::Cmd<'_> {
    cmd!(
        sh,
        "cargo run --quiet --package unpercent-fuzz --example samples --"
    )
    .quiet()
}

/// The number after the last `key` in libFuzzer's log.
fn last_figure<'a>(log: &'a str, key: &str) -> Option<&'a str> {
    let after = log.rsplit_once(key)?.1.trim_start();
    after.split(|c: char| !c.is_ascii_digit()).next()
}
