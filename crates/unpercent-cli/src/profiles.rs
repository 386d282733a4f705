//! Profiles on the command line: as the value of an option, and as a list.

use std::io::{self, Write};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use unpercent::{Charset, Profile};

pub fn profile_parser() -> impl TypedValueParser<Value = Profile> {
    let names = Profile::ALL
        .iter()
        .map(|profile| PossibleValue::new(profile.name()).help(profile.summary()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Profile>())
}

pub fn list(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{:27} {:8} WHAT IT IS", "PROFILE", "CHARSET")?;
    for profile in Profile::ALL {
        let charset = profile.default_charset().map_or("-", Charset::name);
        writeln!(out, "{profile:27} {charset:8} {}", profile.summary())?;
    }
    writeln!(out, "\nCHARSETS")?;
    let names: Vec<&str> = Charset::all().map(Charset::name).collect();
    names
        .chunks(8)
        .try_for_each(|names| writeln!(out, "{}", names.join(" ")))
}
