//! `unpercent report`, as a user runs it. `cargo xtask matrix` tests the page in a browser.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

const UNPERCENT: &str = env!("CARGO_BIN_EXE_unpercent");
const MARKUP: &str = "</script><img src=x onerror=alert(1)><!--";

/// A scratch directory, which is also the whole `PATH`: no runtime is installed.
struct Sandbox(TempDir);

struct Page {
    html: String,
    data: Value,
}

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn run(&self, arguments: &[&str]) -> Output {
        let mut command = std::process::Command::new(UNPERCENT);
        let directory = self.0.path();
        command
            .args(arguments)
            .current_dir(directory)
            .env("PATH", directory)
            .output()
            .unwrap()
    }

    fn report(&self, arguments: &[&str]) -> Page {
        let output = self.run(&[&["report"], arguments].concat());
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let html = String::from_utf8(output.stdout).unwrap();
        let (_, rest) = html.split_once(r#"id="data">"#).unwrap();
        let data = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
        Page { html, data }
    }
}

impl Page {
    fn rows(&self) -> &[Value] {
        self.data["rows"].as_array().unwrap()
    }

    fn row(&self, adapter: &str) -> &Value {
        self.rows()
            .iter()
            .find(|row| row["adapter"] == adapter)
            .unwrap()
    }

    /// The status and the actual answer on one of the telling inputs.
    fn answer(&self, row: &Value, input: &str) -> (&str, &str) {
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let text = |case: &Value, field: usize| {
            self.data["texts"][index(&case[1][field])].as_str().unwrap()
        };
        let mut cases = row["answers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| &self.data["cases"][index(it)]);
        let case = cases
            .find(|case| text(case, 4) == format!("\"{input}\""))
            .unwrap();
        (case[0].as_str().unwrap(), text(case, 6))
    }
}

fn statuses(row: &Value) -> Vec<&str> {
    row["statuses"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_str().unwrap())
        .collect()
}

#[test]
fn the_recorded_page_needs_no_runtime_and_no_other_file() {
    let page = Sandbox::new().report(&[]);
    assert!(page.html.contains("Nothing was run for this page"));
    assert!(page.html.len() < 600_000 && page.rows().len() >= 25);
    for reference in [" src=", "href=\"http", "<link", "url(", "@import"] {
        assert!(!page.html.contains(reference), "{reference}");
    }
    for (adapter, input, answer) in [
        ("node-url-search-params", "Ł%20%", ("deviation", r#""A %""#)),
        ("java-url-decoder", "%+1", ("deviation", r#""\u0001""#)),
        ("nkf", "%2541", ("deviation", r#""A""#)),
        ("glib-unescape-string", "%00", ("documented", "an error")),
        ("go-query-unescape", "a+b", ("passed", r#""a b""#)),
    ] {
        assert_eq!(page.answer(page.row(adapter), input), answer, "{adapter}");
    }
    assert_eq!(statuses(page.row("node-decode-uri-component")), ["passed"]);
    assert_eq!(statuses(page.row("go-path-unescape")), ["passed"]);
    assert_eq!(
        statuses(page.row("python3-unquote")),
        ["passed", "unsupported"]
    );
}

#[test]
fn a_missing_runtime_is_not_run() {
    let sandbox = Sandbox::new();
    let page = sandbox.report(&["go"]);
    assert_eq!(page.rows().len(), 1);
    assert_eq!(statuses(page.row("go-path-unescape")), ["not-run"]);
    assert!(page.html.contains("apt-get install golang-go"));
    assert_eq!(
        statuses(&sandbox.report(&["--recorded", "go"]).rows()[0]),
        ["passed"]
    );
}

#[test]
fn a_note_does_not_explain_another_answer_or_hide_another_version() {
    let sandbox = Sandbox::new();
    // It answers "A" to everything, which is nkf's recorded answer to some cases.
    sandbox.write(
        "nkf",
        "#!/bin/sh\n[ $1 = --version ] && echo nkf 9.9 || printf A\n",
    );
    let page = sandbox.report(&["nkf"]);
    assert_eq!(
        page.answer(page.row("nkf"), "%2541"),
        ("deviation", r#""A""#)
    );
    assert_eq!(page.answer(page.row("nkf"), "%4g"), ("failed", r#""A""#));
    assert!(page.html.contains("but this is 9.9"));

    let text = String::from_utf8(
        sandbox
            .run(&["check", "nkf", "--id", "twice/letter"])
            .stdout,
    )
    .unwrap();
    assert!(
        text.contains("Known deviation: An escaped % at the very start"),
        "{text}"
    );
    assert!(text.contains("but this is nkf --url-input 9.9"), "{text}");
}

#[test]
fn a_command_a_baseline_and_a_bundled_adapter_share_a_page() {
    let sandbox = Sandbox::new();
    let command = [
        "--profile",
        "bytes",
        "--",
        UNPERCENT,
        "adapter",
        "--profile",
        "bytes-form",
    ];
    sandbox.run(
        &[
            &["check", "--baseline", "own.toml", "--update"],
            &command[..],
        ]
        .concat(),
    );
    let page = sandbox.report(
        &[
            &["--recorded", "java", "--baseline", "own.toml"],
            &command[..],
        ]
        .concat(),
    );
    let [live, recorded, bundled] = page.rows() else {
        panic!("not three rows")
    };
    assert_eq!(page.answer(live, "a+b"), ("failed", r#""a b""#));
    assert_eq!(live["answers"], recorded["answers"]);
    let tallies = |row: &Value| {
        Vec::from_iter(
            row["cells"]
                .as_array()
                .unwrap()
                .iter()
                .map(|cell| cell[0].clone()),
        )
    };
    assert_eq!(tallies(live), tallies(recorded));
    assert_eq!(bundled["adapter"], "java-url-decoder");
    assert!(
        page.html
            .contains("1 run for this page, 2 recorded earlier")
    );
}

#[test]
fn cases_that_a_run_or_a_baseline_did_not_reach_are_not_passed() {
    let sandbox = Sandbox::new();
    let page = sandbox.report(&[
        "--profile",
        "bytes",
        "--each",
        "--",
        "/bin/sh",
        "-c",
        "exit 3",
    ]);
    assert_eq!(statuses(&page.rows()[0]), ["failed", "not-run"]);

    sandbox.write(
        "old.toml",
        "format = 1\nsuite-revision = 0\nimplementation = 'old'\nversion = '1'\nprofile = 'bytes'",
    );
    assert_eq!(
        statuses(&sandbox.report(&["--baseline", "old.toml"]).rows()[0]),
        ["not-run"]
    );
}

#[test]
fn text_from_vectors_and_adapters_stays_text() {
    let sandbox = Sandbox::new();
    let case = |id: &str| {
        format!(
            "[[case]]\nid = '{id}'\nwhy = '{MARKUP}'\ntags = ['trap']\ninput = '{MARKUP}{id}'\nexpect = [{{ output = '{MARKUP}' }}]\n"
        )
    };
    let trap = format!("tags.trap = {{ trap = '{MARKUP}', why = '{MARKUP}', fix = '{MARKUP}' }}");
    let cases = case("twice/letter") + &case("digits/plus-sign");
    sandbox.write(
        "vectors/v.toml",
        &format!("format = 1\nsources.bytes = '{MARKUP}'\n{trap}\n{cases}"),
    );
    let script = format!(
        "printf 'ready\\t{MARKUP}\\t{MARKUP}\\n'; read n rest; printf '%s\\terror\\t{MARKUP}\\n' $n
        while read n input rest; do printf '%s\\tok\\t%s\\n' $n $input; done"
    );
    let page = sandbox.report(&[
        "--vectors",
        "vectors",
        "--profile",
        "bytes",
        "--",
        "/bin/sh",
        "-c",
        &script,
    ]);
    assert!(!page.html.contains("<img") && !page.html.contains("<!--"));
    assert_eq!(page.html.matches("</script").count(), 2);
    assert!(page.html.contains("&lt;img src=x"));
    assert_eq!(page.rows()[0]["name"], MARKUP);
    let texts = page.data["texts"].as_array().unwrap();
    assert!(texts.contains(&format!("an error ({MARKUP})").into()));
}

#[test]
fn a_mistake_is_named_and_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", "kept");
    let header =
        "format = 1\nsuite-revision = 1\nimplementation = 'x'\nversion = '1'\nprofile = 'bytes'";
    sandbox.write(
        "foreign.toml",
        &format!("{header}\nfailure.'my/case'.verdict = 'crash'"),
    );
    for (arguments, message) in [
        (&["pyton3"][..], "did you mean python3"),
        (&["--baseline", "absent.toml"], "no baseline here"),
        (&["--baseline", "foreign.toml"], "give the same --vectors"),
        (&["--profile", "bytes", "python3"], "COMMAND"),
        (&["--", "./absent"], "cannot run"),
    ] {
        let output = sandbox.run(&[&["report", "-o", "page.html"], arguments].concat());
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(2) && stderr.contains(message),
            "{stderr}"
        );
    }
    assert_eq!(
        fs::read_to_string(sandbox.0.path().join("page.html")).unwrap(),
        "kept"
    );
}
