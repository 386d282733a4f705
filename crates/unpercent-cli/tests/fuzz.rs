//! `unpercent fuzz`, run as a user runs it.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// A shell in `directory` that finds `unpercent` on its path.
fn shell(directory: &Path, script: &str) -> Command {
    let bin = Path::new(env!("CARGO_BIN_EXE_unpercent")).parent().unwrap();
    let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(directory);
    command.env("PATH", path).env("NO_COLOR", "1");
    command
}

#[track_caller]
fn expect(directory: &Path, script: &str, status: i32, text: &str) -> String {
    let output = shell(directory, script).output().unwrap();
    let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let is_right = output.status.code() == Some(status) && all.contains(text);
    assert!(
        is_right,
        "wanted {status} and {text:?}: {}\n{all}",
        output.status
    );
    all
}

/// An adapter for `bytes` that takes only input without `%`, and runs `action` on any with `+`.
fn adapter(action: &str) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    let script = format!(
        r#"echo $$ >> pids
        printf 'ready\tsample\t1\n'
        while read -r seq input _; do
            input=${{input#-}}
            case $input in
            *25*) printf '%s\tunsupported\n' "$seq" ;;
            *2b*) {action} ;;
            *) printf '%s\tok\t%s\n' "$seq" "$input" ;;
            esac
        done"#
    );
    fs::write(directory.path().join("adapter.sh"), script).unwrap();
    directory
}

const FORM: &str = "-- unpercent adapter --profile bytes-form";

#[test]
fn runs_share_a_directory_and_the_printed_command_replays_a_finding() {
    let directory = tempfile::tempdir().unwrap();
    let here = directory.path();
    let fuzz = |seed| format!("unpercent fuzz --profile bytes --runs 99 --seed {seed} {FORM}");
    expect(here, &fuzz(1), 1, "FAIL: 1 finding in unpercent bytes-form");
    let report = expect(here, &fuzz(2), 1, "seed 2");
    assert_eq!(fs::read_dir(here.join("findings")).unwrap().count(), 1);
    let replay = report.lines().find_map(|it| it.strip_prefix("  replay"));
    expect(here, replay.unwrap(), 1, "1 case: 1 wrong answer");
    let fixed = "unpercent check --vectors findings -- unpercent adapter --profile bytes";
    expect(here, fixed, 0, "PASS");
}

#[test]
fn the_nearest_profile_and_a_baseline_leave_no_finding_and_no_directory() {
    let directory = tempfile::tempdir().unwrap();
    let here = directory.path();
    let script = format!("unpercent fuzz --runs 99 {FORM}");
    expect(
        here,
        &script,
        0,
        "bytes-form, the nearest profile, with seed",
    );
    let script = format!(
        "unpercent check --profile bytes --baseline known.toml --update {FORM}
        unpercent fuzz --runs 99 --baseline known.toml {FORM}"
    );
    expect(here, &script, 0, "The baseline explains 1 bug.");
    assert!(!here.join("findings").exists());
}

#[test]
fn a_crash_and_a_hang_are_shrunk() {
    for (action, verdict) in [("exit 3", "crash"), ("sleep 99", "time-out")] {
        let script = "unpercent fuzz --profile bytes --runs 1 --timeout 0.5 -- sh adapter.sh";
        let text = format!("{verdict}\n  input     \"+\"\n");
        expect(adapter(action).path(), script, 1, &text);
    }
}

#[test]
fn a_plain_filter_is_fuzzed() {
    let directory = tempfile::tempdir().unwrap();
    let script = "unpercent fuzz --profile bytes --seconds 2 --each -- echo";
    expect(directory.path(), script, 1, "actual    \"\\n\"");
}

#[test]
fn an_interrupt_keeps_the_findings_and_leaves_nothing_running() {
    let directory = adapter(r#"printf '%s\terror\n' "$seq""#);
    let here = directory.path();
    let script = "exec unpercent fuzz --profile bytes --seconds 99 -- sh adapter.sh > report";
    let (mut child, start) = (shell(here, script).spawn().unwrap(), Instant::now());
    while !here.join("findings").exists() && start.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(10));
    }
    expect(here, &format!("kill -INT {}", child.id()), 0, "");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    expect(here, "cat report", 0, "wrongly rejected");
    expect(here, "cat findings/*.toml", 0, "input = \"+\"");
    expect(
        here,
        "for pid in $(cat pids); do ! kill -0 $pid || exit; done",
        0,
        "",
    );
}

#[test]
fn mistakes_are_named() {
    let directory = adapter("");
    for (options, text) in [
        ("--runs 1 --seconds 1", "cannot be used with"),
        ("--seconds 0", "more than 0"),
        ("--profile bytes --charset gbk", "takes no charset"),
        ("--baseline none.toml", "no baseline here"),
        ("--out adapter.sh/below", "a file is in the way"),
    ] {
        let script = format!("unpercent fuzz {options} {FORM}");
        expect(directory.path(), &script, 2, text);
    }
}
