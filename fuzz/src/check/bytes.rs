//! The byte decoder.

use unpercent::ByteSet;
use unpercent::bytes::{self, Backend, Decoder};

use super::{OLD, assert_borrows_if_unchanged};
use crate::Sample;
use crate::model::{self, Options};

pub(crate) fn kernels(sample: &Sample) {
    // A box ends where the input does, so a sanitizer sees any read past it.
    let input: Box<[u8]> = sample.input.as_slice().into();
    let plain = Options::new(sample.charset);
    let members = sample.some_bytes();
    let first_member = input.iter().position(|byte| members.contains(byte));
    for options in [&plain, &sample.options()] {
        let expected = model::decode_bytes(options, &input);
        for backend in Backend::available() {
            let decoder = Decoder::new()
                .strict(options.strict_escapes)
                .plus_as_space(options.plus_as_space)
                .keep(ByteSet::of(&options.keep))
                .backend(backend);
            whole(decoder, &input, &expected);
            assert_eq!(
                backend.find(&ByteSet::of(&members), &input),
                first_member,
                "{backend:?}"
            );
            if sample.flag(10) {
                streamed(decoder, sample, &expected);
            }
        }
    }

    let peer: Vec<u8> = percent_encoding::percent_decode(&input).collect();
    assert_eq!(bytes::decode(&input), peer);
    let mut out = Vec::from(OLD);
    bytes::decode_into(&input, &mut out);
    assert_eq!(out, [OLD.as_bytes(), &peer].concat());

    let (spelled, _) = model::spelled_bytes(&plain, &input);
    let offset = sample.rng().usize(..spelled.len() + 2);
    let start = spelled
        .get(offset)
        .map_or(input.len(), |(_, range)| range.start);
    assert_eq!(
        bytes::input_offset(&input, offset),
        start,
        "offset {offset}"
    );
}

type Expected = (Vec<u8>, Option<std::ops::Range<usize>>);

fn whole(decoder: Decoder, input: &[u8], (output, fault): &Expected) {
    match decoder.decode(input) {
        Ok(decoded) => {
            assert_eq!((&*decoded, &None), (&**output, fault), "{decoder:?}");
            assert_borrows_if_unchanged(&decoded, input);
        }
        Err(error) => assert_eq!(&Some(error.range()), fault, "{decoder:?}"),
    }
    let mut out = Vec::from(OLD);
    let error = decoder.decode_into(input, &mut out).err();
    assert_eq!(&error.map(|error| error.range()), fault, "{decoder:?}");
    assert_eq!(
        out.strip_prefix(OLD.as_bytes()),
        Some(&**output),
        "{decoder:?}"
    );
}

fn streamed(decoder: Decoder, sample: &Sample, expected: &Expected) {
    let mut stream = decoder.stream();
    for pieces in sample.splits() {
        let (mut out, mut early) = (Vec::new(), None);
        for piece in &pieces {
            let error = stream.push(piece, &mut out).err();
            assert!(early.is_none() || error == early, "an error must last");
            early = error;
        }
        let error = stream.finish(&mut out).err();
        assert!(early.is_none() || error == early, "an error must last");
        assert_eq!(
            &(out, error.map(|error| error.range())),
            expected,
            "{decoder:?} {pieces:?}"
        );
    }
}
