//! How much of an adapter's own speed a session keeps: its rate through the runner, over its rate
//! when it reads the same requests from a file and writes to nowhere.
//!
//!     cargo bench -p unpercent-conformance --bench session

use std::io::{BufWriter, Seek, Write};
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::time::Instant;

use unpercent_conformance::internal::{Catalogue, Request};
use unpercent_conformance::{Charset, Reply};

const REQUESTS: usize = 200_000;
const ROUNDS: usize = 9;

fn requests() -> impl Iterator<Item = Request> {
    (0..REQUESTS).map(|number| Request {
        input: format!("%E6%97%A5%20{number}").into(),
        charset: Some(Charset::UTF_8),
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let entry = Catalogue::embedded().find("python3")?;
    let build = Catalogue::embedded().runtime(entry).build()?;
    let program = build.program(entry);
    let mut file = BufWriter::new(tempfile::tempfile()?);
    for (seq, request) in requests().enumerate() {
        writeln!(file, "{seq}\t{}\tutf-8", hex::encode(request.input))?;
    }
    let mut file = file.into_inner()?;

    let mut ratios = Vec::new();
    for _ in 0..ROUNDS {
        file.rewind()?;
        let start = Instant::now();
        let mut alone = Command::new(&program.command[0]);
        assert!(
            alone
                .args(&program.command[1..])
                .stdin(file.try_clone()?)
                .stdout(Stdio::null())
                .status()?
                .success()
        );
        let alone = start.elapsed();

        let (start, mut answered) = (Instant::now(), 0);
        program
            .clone()
            .start()?
            .run(&mut requests(), &mut |_, outcome| {
                assert_eq!(outcome, Ok(Reply::output(format!("日 {answered}"))));
                answered += 1;
                ControlFlow::Continue(())
            })?;
        assert_eq!(answered, REQUESTS);
        ratios.push(alone.div_duration_f64(start.elapsed()));
    }
    ratios.sort_by(f64::total_cmp);
    println!("median {:.2} of {ratios:.2?}", ratios[ROUNDS / 2]);
    Ok(())
}
