//! Output that is appended or comes in pieces stays within the room that was made for it.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::process::abort;

use unpercent_bytes::{Backend, Decoder, Encoder, unfinished_escape};

const CANARY: [u8; 64] = [0xA5; 64];

/// Puts a canary after each block, and ends the process if it is overwritten.
struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

fn with_canary(layout: Layout) -> Layout {
    Layout::from_size_align(layout.size() + CANARY.len(), layout.align())
        .unwrap_or_else(|_| abort())
}

// SAFETY: each block is one of `System`, with room for the canary past the caller's part.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            let block = System.alloc(with_canary(layout));
            if !block.is_null() {
                block.add(layout.size()).cast::<[u8; 64]>().write(CANARY);
            }
            block
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe {
            if block.add(layout.size()).cast::<[u8; 64]>().read() != CANARY {
                abort();
            }
            System.dealloc(block, with_canary(layout));
        }
    }
}

#[test]
fn appending_to_a_buffer_with_any_room_left() {
    for backend in Backend::available() {
        for (len, room) in (0..20).flat_map(|len| (0..30).map(move |room| (len, room))) {
            let (input, mut out) = (vec![b'a'; len], Vec::with_capacity(room));
            Decoder::new()
                .backend(backend)
                .decode_into(&input, &mut out)
                .unwrap();
            assert_eq!(out, input, "{backend:?}");
        }
    }
}

#[test]
fn encoding_a_run_in_which_each_byte_triples() {
    for len in 0..100 {
        assert_eq!(Encoder::new().encode(&vec![0xFF; len]), "%FF".repeat(len));
    }
}

#[test]
fn only_the_start_of_an_escape_is_unfinished() {
    let inputs = ["", "a", "a4", "%", "%%", "%4", "%z", "%41"];
    assert_eq!(
        inputs.map(|input| unfinished_escape(input.as_bytes())),
        [0, 0, 0, 1, 1, 2, 0, 0]
    );
}

#[test]
fn a_stream_holds_back_only_the_start_of_an_escape() {
    let (mut stream, mut out) = (Decoder::new().stream(), Vec::new());
    let lengths = ["a", "%", "4", "1", "%", "z", "%4"].map(|piece| {
        stream.push(piece.as_bytes(), &mut out).unwrap();
        out.len()
    });
    stream.finish(&mut out).unwrap();
    assert_eq!((lengths, &*out), ([1, 1, 1, 2, 2, 4, 4], &b"aA%z%4"[..]));
}
