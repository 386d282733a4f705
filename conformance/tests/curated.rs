//! What the embedded vectors promise beyond the rules of the format.

use std::collections::BTreeSet;

use unpercent_vectors::{Case, Suite, to_toml, vector_files};

const BYTE_PROFILES: &str = "bytes bytes-form rfc3986 rfc3986-form python25-str";
const TEXT_PROFILES: &str = "whatwg whatwg-form whatwg-fatal strict readable java python27-unicode \
    ecmascript-component ecmascript-uri ecmascript-unescape";
const PYTHON_CHARSET_PROFILES: &str =
    "python3 python25-unicode python25-unquote-u python25-double-conversion";

fn cases() -> &'static [Case] {
    Suite::embedded().cases()
}

/// The id, reason and tags of each case of either kind.
fn headings() -> impl Iterator<Item = (&'static str, &'static str, &'static [String])> {
    let encoding = Suite::embedded().encode_cases().iter();
    (cases().iter().map(|it| (it.id(), it.why(), it.tags())))
        .chain(encoding.map(|it| (it.id(), it.why(), it.tags())))
}

#[test]
fn the_tags_used_are_the_tags_explained() {
    let used = headings().flat_map(|(_, _, tags)| tags).map(String::as_str);
    let explained = Suite::embedded().tags().map(|(name, _)| name);
    assert_eq!(BTreeSet::from_iter(used), BTreeSet::from_iter(explained));
}

#[test]
fn each_case_has_a_topic_a_reason_and_a_trap() {
    let files = vector_files();
    for (id, why, tags) in headings() {
        let file = format!("{}.toml", id.split_once('/').unwrap().0);
        let (_, text) = files.iter().find(|(name, _)| *name == file).expect(id);
        assert!(text.contains(&format!("id = \"{id}\"")), "{id}");
        assert!(why.ends_with('.') && !tags.is_empty(), "{id}");
    }
}

#[test]
fn each_case_answers_for_every_profile_that_applies() {
    for case in cases() {
        let is_text = str::from_utf8(case.input()).is_ok();
        let python_has_charset = case.charset().is_none_or(|name| {
            name.starts_with("python:") || ["utf-8", "ascii", "latin-1"].contains(&name)
        });
        let expect = |profiles: &str, answered: bool| {
            for profile in profiles.split(' ') {
                assert_eq!(
                    case.answer(profile).is_some(),
                    answered,
                    "{} {profile}",
                    case.id()
                );
            }
        };
        expect(BYTE_PROFILES, true);
        expect(TEXT_PROFILES, is_text);
        if python_has_charset {
            expect(PYTHON_CHARSET_PROFILES, is_text);
        }
        assert!(
            case.answers().all(|(_, it)| !it.source().is_empty()),
            "{}",
            case.id()
        );
    }
}

#[test]
fn no_two_cases_ask_the_same() {
    let mut seen = BTreeSet::new();
    for case in cases() {
        assert!(seen.insert((case.input(), case.charset())), "{}", case.id());
    }
}

#[test]
fn the_inputs_stay_small_enough_for_a_slow_adapter() {
    let total: usize = cases().iter().map(|case| case.input().len()).sum();
    assert!(total < 5 << 19, "{total} bytes");
}

#[test]
fn the_files_hold_nothing_invisible() {
    for (name, text) in vector_files() {
        let is_invisible =
            |it: &char| !matches!(it, ' '..='~' | '\r' | '\n') && it.escape_debug().len() > 1;
        assert_eq!(text.chars().find(is_invisible), None, "{name}");
    }
}

#[test]
fn the_embedded_files_are_those_on_disk() {
    let on_disk = Suite::from_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/vectors")).unwrap();
    assert!(on_disk == *Suite::embedded());
}

#[test]
fn the_cases_survive_being_written() {
    assert!(Suite::parse("written", &to_toml(cases())).unwrap().cases() == cases());
}

#[cfg(feature = "adapters")]
#[test]
fn adapter_files_are_listed_by_their_path_in_the_crate() {
    let files = unpercent_vectors::adapter_files();
    for directory in ["adapters/", "baselines/"] {
        assert!(files.iter().any(|(path, _)| path.starts_with(directory)));
    }
    for (path, text) in files {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        assert_eq!(std::fs::read_to_string(path).unwrap(), text);
    }
}
