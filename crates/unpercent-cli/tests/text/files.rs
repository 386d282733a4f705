//! Files as people have them.

use std::fs;

use crate::{filtered, run};

/// Each command, with a value and what it becomes.
const COMMANDS: [(&str, &str, &str); 6] = [
    ("decode", "caf%C3%A9", "café"),
    ("decode --profile strict", "caf%C3%A9", "café"),
    ("decode --profile java", "caf%C3%A9", "café"),
    ("decode --charset auto --lang ja", "caf%C3%A9", "café"),
    ("encode", "café", "caf%C3%A9"),
    ("repair", "cafÃ©", "café"),
];

#[test]
fn line_ends_and_blank_lines_are_preserved() {
    for (command, value, result) in COMMANDS {
        for shape in [
            "",
            "\n",
            "_",
            "_\n",
            "_\r\n_\r\n",
            "_\n_",
            "\n\r\n_\r\n\n_\n\n",
        ] {
            assert_eq!(
                filtered(command, shape.replace('_', value)),
                shape.replace('_', result),
                "{command} {shape:?}"
            );
        }
    }
}

#[test]
fn a_bom_is_no_part_of_the_first_value() {
    for (command, value, result) in COMMANDS {
        assert_eq!(
            filtered(command, format!("\u{FEFF}{value}\n")),
            format!("{result}\n")
        );
    }
    assert_eq!(filtered("decode --whole", "\u{FEFF}%41"), "\u{FEFF}A");
}

#[test]
fn a_line_end_never_joins_a_character_or_keeps_a_mode() {
    let whatwg = |charset, input| {
        filtered(
            &format!("decode --profile whatwg --charset {charset}"),
            input,
        )
    };
    assert_eq!(whatwg("gb18030", "%810\n%810\n"), "\u{FFFD}\n\u{FFFD}\n");
    assert_eq!(whatwg("python:euc_jp", "%8FA\n"), "\u{FFFD}\n");
    assert_eq!(whatwg("iso-2022-jp", "%1B(J~\n~\n"), "‾\n~\n");
}

#[test]
fn raw_shift_jis_needs_the_flag_that_the_warning_names() {
    let input = b"ok\n\x93\xfa%96%7B\n\x93\xfa\n";
    let ran = run("decode --charset sjis", &[], input);
    assert_eq!(
        (ran.status, &*ran.stdout),
        (0, "ok\n%93%FA本\n%93%FA\n".as_bytes())
    );
    assert!(ran.stderr.starts_with("warning: <stdin>:2 ") && ran.stderr.contains("--raw"));
    assert_eq!(ran.stderr.lines().count(), 1);
    assert_eq!(
        filtered("decode --charset sjis --raw", input),
        "ok\n日本\n日\n"
    );
}

#[test]
fn utf16_and_gzip_are_refused_by_name() {
    let units = || "\u{FEFF}a%20b\nc\n".encode_utf16();
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    let unmarked = || "日本%20\n".encode_utf16();
    let little_unmarked: Vec<u8> = unmarked().flat_map(u16::to_le_bytes).collect();
    let big_unmarked: Vec<u8> = unmarked().flat_map(u16::to_be_bytes).collect();
    for (command, ..) in COMMANDS {
        for (file, cause) in [
            (&little[..], "UTF-16"),
            (&little[2..], "UTF-16"),
            (&big, "UTF-16"),
            (&big[2..], "UTF-16"),
            (&little_unmarked, "UTF-16"),
            (&big_unmarked, "UTF-16"),
            (b"\x1f\x8b\x08", "gzip"),
        ] {
            let ran = run(command, &[], file);
            assert!(
                ran.status == 1 && ran.stdout.is_empty() && ran.stderr.contains(cause),
                "{}",
                ran.stderr
            );
        }
    }
}

#[test]
fn an_error_names_file_line_and_column() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    fs::write(path, "a%20b\r\n".repeat(50_000) + "日本%FF\r\n%41\r\n").unwrap();

    let stopped = run("decode --profile whatwg-fatal -i", &[path], "");
    assert!(stopped.status == 1 && stopped.stdout == "a b\r\n".repeat(50_000).as_bytes());
    assert!(
        stopped
            .stderr
            .starts_with(&format!("error: {path}:50001:3: ")),
        "{}",
        stopped.stderr
    );

    let went_on = run("decode --profile whatwg-fatal --keep-going -i", &[path], "");
    assert!(
        went_on.status == 1
            && went_on
                .stdout
                .ends_with("a b\r\n日本%FF\r\nA\r\n".as_bytes())
    );
    assert_eq!(went_on.stderr, stopped.stderr);
}

#[test]
fn lines_that_are_shared_among_cores_keep_their_order() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let numbered = |value: &str| -> String {
        let end = |number: usize| ["\n", "\r\n", "\n\n"][number % 3];
        (0..20_000)
            .map(|number| format!("{number} {value}{}", end(number)))
            .collect()
    };

    fs::write(path, numbered("%93%FA%96%7B%8C%EA %FF")).unwrap();
    let ran = run("decode --charset auto --lang ja -i", &[path], "");
    assert!(ran.stdout == numbered("日本語 %FF").as_bytes());
    assert!(
        ran.stderr.contains("stay escaped in 20000 values"),
        "{}",
        ran.stderr
    );

    fs::write(
        path,
        [numbered("cafÃ©").as_bytes(), b"\xff\nafter\n"].concat(),
    )
    .unwrap();
    let ran = run("repair -i", &[path], "");
    assert!(ran.status == 1 && ran.stdout == numbered("café").as_bytes());
    assert!(
        ran.stderr.starts_with(&format!("error: {path}:26667:1: ")),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_long_line_is_decoded_in_pieces() {
    let line = "é%E6%97%A5".repeat(300_000);
    assert!(
        filtered("decode", format!("{line}\r\n{line}"))
            == ["é日".repeat(300_000), "é日".repeat(300_000)].join("\r\n")
    );
    let ran = run("decode --profile whatwg-fatal", &[], format!("\n{line}%FF"));
    assert!(
        ran.stderr.starts_with("error: <stdin>:2:3000001: "),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_line_that_must_be_held_has_a_limit() {
    let ran = run(
        "repair",
        &[],
        [&b"ok\n"[..], &vec![b'a'; 65 << 20]].concat(),
    );
    assert_eq!((ran.status, &*ran.stdout), (1, &b"ok\n"[..]));
    assert_eq!(
        ran.stderr,
        "error: <stdin>:2: the value is longer than the limit of 64 MiB\n"
    );
}

#[test]
fn output_replaces_its_file_whole_or_not_at_all() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log");
    let in_place = ["-i", path.to_str().unwrap(), "-o", path.to_str().unwrap()];
    fs::write(&path, "\u{FEFF}%2541\n100%\n").unwrap();

    assert_eq!(run("decode --profile strict", &in_place, "").status, 1);
    assert_eq!(fs::read_to_string(&path).unwrap(), "\u{FEFF}%2541\n100%\n");
    assert_eq!(run("decode", &in_place, "").status, 0);
    assert_eq!(fs::read_to_string(&path).unwrap(), "\u{FEFF}%41\n100%\n");
    assert_eq!(run("encode", &in_place, "").status, 0);
    assert_eq!(fs::read_to_string(&path).unwrap(), "%2541\n100%25\n");
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn output_keeps_a_link_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let directory = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| directory.path().join(name));
    fs::write(&file, "").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    assert_eq!(
        run("decode %41 -o", &[link.to_str().unwrap()], "").status,
        0
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), "A\n");
    assert_eq!(
        fs::metadata(&file).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[cfg(unix)]
#[test]
fn output_to_an_open_descriptor_does_not_replace_its_file() {
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "old\n").unwrap();
    let appended = fs::File::options().append(true).open(&log).unwrap();
    let mut command = std::process::Command::new(crate::BINARY);
    command
        .args(["decode", "%41", "-o", "/dev/fd/1"])
        .stdout(appended);
    assert!(command.status().unwrap().success());
    assert_eq!(fs::read_to_string(&log).unwrap(), "old\nA\n");
}

#[test]
fn several_inputs_stay_apart_and_a_missing_one_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "%42").unwrap();
    let ran = run(
        "decode %41 -i",
        &[file.path().to_str().unwrap(), "-i", "-", "-i", "absent"],
        "%43\n",
    );
    assert_eq!((ran.status, &*ran.stdout), (2, &b"A\nB\nC\n"[..]));
    assert!(ran.stderr.starts_with("error: cannot open absent: "));
}
