//! Cuts input into lines, in large blocks, and writes what each becomes before reading on.

use std::io::{ErrorKind, Read};

use anyhow::anyhow;
use memchr::{memchr, memchr_iter, memrchr};
use unpercent_recover::MAX_LINE;

use super::fault::Offset;
use super::output::Output;
use super::{Fault, Filter, Line, Lines, Place, json, sniff, split_end};
use crate::status::{self, Status};

/// Large enough to make a system call cheap, and small enough to stay in the cache.
const BLOCK: usize = 128 << 10;

/// Large enough to make starting threads cheap.
const SHARED_BLOCK: usize = 1 << 20;

/// A longer line goes to the filter in pieces, if it takes them.
const LONG_LINE: usize = 1 << 20;

const BOM: &[u8] = "\u{FEFF}".as_bytes();

pub enum Stop {
    /// A value was rejected, and that has been said.
    Rejected,
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

pub struct Pump<'a> {
    options: &'a Lines,
    filter: &'a mut dyn Filter,
    output: Output,
    pending: Vec<u8>,
    place: Place,
    /// How much of the current line went to the filter already.
    offset: Offset,
    status: Status,
}

impl<'a> Pump<'a> {
    pub fn new(options: &'a Lines, filter: &'a mut dyn Filter, output: Output) -> Self {
        let place = Place {
            source: String::new(),
            line: None,
        };
        Self {
            options,
            filter,
            output,
            pending: Vec::new(),
            place,
            offset: Offset::default(),
            status: Status::Fine,
        }
    }

    pub fn argument(&mut self, source: String, value: &[u8]) -> Result<(), Stop> {
        self.place = Place { source, line: None };
        self.line(value, Some("\n"))?;
        self.flush()
    }

    pub fn file(&mut self, source: String, reader: &mut dyn Read) -> Result<(), Stop> {
        self.place = Place {
            source,
            line: Some(1),
        };
        let by_lines = !self.options.whole;
        // A rejected line can be copied only if none of it was written.
        let takes_pieces = self.filter.takes_pieces() && !self.options.keep_going;
        if by_lines {
            self.output.end_open_line()?;
        }
        let block = if self.filter.shares_blocks() {
            SHARED_BLOCK
        } else {
            BLOCK
        };
        let (mut buffer, mut held, mut is_start) = (Vec::new(), 0, by_lines);
        loop {
            buffer.resize(buffer.len().max(held + block), 0);
            let read = match reader.read(&mut buffer[held..held + block]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => {
                    read.map_err(|error| anyhow!("cannot read {}: {error}", self.place.source))?
                }
            };
            let (filled, at_end) = (held + read, read == 0);
            let settled = match memrchr(b'\n', &buffer[held..filled]).filter(|_| by_lines) {
                Some(last) => held + last + 1,
                None if at_end || filled > MAX_LINE + BLOCK => filled,
                // The last byte may be the CR of a line end.
                None if takes_pieces && filled > LONG_LINE => filled - 1,
                None => 0,
            };
            if settled > 0 || at_end {
                let mut input = &buffer[..settled];
                if std::mem::take(&mut is_start) {
                    input = self.opening(input)?;
                }
                self.settled(input, at_end)?;
                self.flush()?;
                buffer.copy_within(settled..filled, 0);
            }
            if at_end {
                return Ok(());
            }
            held = filled - settled;
        }
    }

    pub fn finish(self) -> anyhow::Result<Status> {
        self.output.commit()?;
        self.filter.finish();
        Ok(self.status)
    }

    /// The start of a file, without its BOM. A file that we write keeps the BOM that it would open
    /// with, since spreadsheets need it.
    fn opening<'b>(&mut self, input: &'b [u8]) -> Result<&'b [u8], Stop> {
        if let Some(cause) = sniff::refusal(input) {
            status::say("error", format_args!("{} {cause}", self.place.source));
            return Err(Stop::Rejected);
        }
        let Some(rest) = input.strip_prefix(BOM) else {
            return Ok(input);
        };
        let is_text = self.filter.writes_text() && !self.options.json;
        if is_text && self.options.output.is_some() && self.output.is_empty() {
            self.output.write(BOM)?;
        }
        Ok(rest)
    }

    /// Takes whole lines, or else a piece of one.
    fn settled(&mut self, mut input: &[u8], at_end: bool) -> Result<(), Stop> {
        if self.options.whole || !input.ends_with(b"\n") {
            let is_nothing = input.is_empty() && self.offset.is_start() && !self.options.whole;
            return if is_nothing {
                Ok(())
            } else {
                self.line(input, at_end.then_some(""))
            };
        }
        if self.offset.is_start()
            && input.len() <= 2 * LONG_LINE
            && let Some(result) = self.filter.block(input)
        {
            self.output.write(result)?;
            self.skip_lines(memchr_iter(b'\n', input).count());
            return Ok(());
        }
        while let Some(end) = memchr(b'\n', input) {
            let (value, line_end) = split_end(&input[..end]);
            self.line(value, Some(line_end))?;
            input = &input[end + 1..];
        }
        Ok(())
    }

    fn line(&mut self, value: &[u8], end: Option<&'static str>) -> Result<(), Stop> {
        if value.len() > MAX_LINE {
            self.flush()?;
            let limit = MAX_LINE >> 20;
            status::say(
                "error",
                format_args!(
                    "{}: the value is longer than the limit of {limit} MiB",
                    self.place
                ),
            );
            return Err(Stop::Rejected);
        }
        let line = Line {
            value,
            end,
            place: &self.place,
        };
        if let Err(fault) = self.filter.line(&line, &mut self.pending) {
            self.reject(&fault, value, end)?;
        }
        if end.is_some() {
            self.offset = Offset::default();
            self.skip_lines(1);
        } else {
            self.offset.advance(value);
        }
        Ok(())
    }

    fn reject(
        &mut self,
        fault: &Fault,
        value: &[u8],
        end: Option<&'static str>,
    ) -> Result<(), Stop> {
        self.status = Status::Rejected;
        self.flush()?;
        if self.options.json {
            json::write(&mut self.pending, &fault.to_json(value));
            return Ok(());
        }
        fault.report(&self.place, value, self.offset);
        if !self.options.keep_going {
            return Err(Stop::Rejected);
        }
        Line {
            value,
            end,
            place: &self.place,
        }
        .write(value, &mut self.pending);
        Ok(())
    }

    fn skip_lines(&mut self, count: usize) {
        self.place.line = self.place.line.map(|line| line + count);
    }

    fn flush(&mut self) -> Result<(), Stop> {
        self.output.write(&self.pending)?;
        self.pending.clear();
        Ok(())
    }
}
