//! Adapter for three Rust crates. The arguments name the crate and the entry point.

use std::fmt::Display;
use std::{env, io, str};

use percent_encoding::percent_decode;

/// The reply to an input, or `None` where the function cannot be given it.
type EntryPoint = fn(&[u8]) -> Option<String>;

fn entry_point(name: &str) -> EntryPoint {
    match name {
        "percent_decode" => |input| Some(ok(&percent_decode(input).collect::<Vec<u8>>())),
        "decode_utf8" => |input| Some(ok_or_error(percent_decode(input).decode_utf8())),
        "decode_utf8_lossy" => {
            |input| Some(ok(percent_decode(input).decode_utf8_lossy().as_bytes()))
        }
        "decode" => |input| {
            let text = str::from_utf8(input).ok()?;
            Some(ok_or_error(urlencoding::decode(text)))
        },
        "decode_binary" => |input| Some(ok(&urlencoding::decode_binary(input))),
        "parse" => form_value,
        _ => panic!("no entry point is named {name}"),
    }
}

fn form_value(input: &[u8]) -> Option<String> {
    if input.contains(&b'&') {
        return None;
    }
    let query = [b"k=", input].concat();
    let (_, value) = form_urlencoded::parse(&query).next().expect("one pair");
    Some(ok(value.as_bytes()))
}

fn ok(output: &[u8]) -> String {
    let digits: String = output.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("ok\t{digits}")
}

fn ok_or_error(result: Result<impl AsRef<str>, impl Display>) -> String {
    match result {
        Ok(text) => ok(text.as_ref().as_bytes()),
        Err(error) => format!("error\t{error}"),
    }
}

/// The version of `package` that Cargo chose for this build.
fn version(package: &str) -> Option<&'static str> {
    let entry = format!("name = \"{package}\"\nversion = \"");
    let (_, rest) = include_str!("Cargo.lock").split_once(&entry)?;
    rest.split('"').next()
}

fn main() -> io::Result<()> {
    let args: Vec<String> = env::args().collect();
    let (package, name) = (&args[1], &args[2]);
    let decode = entry_point(name);
    let version = version(package).expect("the crate is a dependency");
    println!("ready\t{package} {name}\t{version}");
    for line in io::stdin().lines() {
        let line = line?;
        let fields: Vec<&str> = line.split('\t').collect();
        let (seq, hex, charset) = (fields[0], fields[1], fields[2]);
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).expect("hex digits");
        let input: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect();
        let reply = match charset {
            "-" | "utf-8" => decode(&input),
            _ => None,
        };
        println!("{seq}\t{}", reply.as_deref().unwrap_or("unsupported"));
    }
    Ok(())
}
