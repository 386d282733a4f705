//! Behind `tail -f`, and in front of `head`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::BINARY;

fn spawn(words: &str) -> Child {
    let mut command = Command::new(BINARY);
    command
        .args(words.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

#[test]
fn a_line_is_printed_while_the_input_is_still_open() {
    for words in ["decode", "decode --charset auto", "decode --profile java"] {
        let mut child = spawn(words);
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        for (written, printed) in [("%41\n%4", "A"), ("2\n", "B")] {
            child
                .stdin
                .as_mut()
                .unwrap()
                .write_all(written.as_bytes())
                .unwrap();
            assert_eq!(
                lines.recv_timeout(Duration::from_secs(60)).unwrap(),
                printed
            );
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut child = spawn("decode");
    drop(child.stdout.take());
    // It may be gone before it has read all of this.
    let _ = child
        .stdin
        .as_mut()
        .unwrap()
        .write_all("%41\n".repeat(1 << 20).as_bytes());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
